// A thread's part of one row or segment. The order of the operations follows the place within it.
#pragma once

#include <reduction_lab/detail/thread/load.cuh>
#include <reduction_lab/detail/thread/vectors.cuh>

namespace reduction_lab::detail {

// One thread takes a segment of up to this many elements by itself.
inline constexpr unsigned kMaxShortSegment = 64;

template <typename Reducer>
__device__ __forceinline__ auto reduce_short(const Reducer& reducer,
                                             const InputOf<Reducer>* elements, unsigned length) {
  constexpr unsigned kChains = kIsCostlyToCombine<Reducer> ? 1 : 8;
  AccumulatorOf<Reducer> chains[kChains];
  for (auto& chain : chains) chain = detail::identity_of(reducer);
#pragma unroll 1
  for (unsigned first = 0; first < length; first += kChains) {
#pragma unroll
    for (unsigned k = 0; k < kChains; ++k) {
      const bool inside = first + k < length;
      const auto element = inside ? elements[first + k] : InputOf<Reducer>{};
      chains[k] =
          reducer.combine(chains[k], detail::lift_element_if(reducer, inside, element, first + k));
    }
  }
  return detail::combine_tree<kChains>(reducer, [&](int k) { return chains[k]; });
}

// What a lane takes at a time. An unaligned vector is loaded element by element, and gives the same
// bits as an aligned one. A realigned vector is cut from the two aligned vectors around it.
enum class Step { element, vector, unaligned_vector, realigned_vector };

template <Step By>
inline constexpr unsigned kStepsAtOnce = By == Step::element ? 16 : kItemsPerThread;

// Lane `lane` of `lanes` takes every `lanes`th step. `start` is the element that has `first_index`.
// `Load` is for single elements.
template <Step By, typename Load = PlainLoad, typename Reducer>
__device__ __forceinline__ auto reduce_steps(const Reducer& reducer, const InputOf<Reducer>* start,
                                             std::size_t first_index, unsigned steps, unsigned lane,
                                             unsigned lanes) {
  using Element = InputOf<Reducer>;
  constexpr bool kRealign = By == Step::realigned_vector;
  using Unit = std::conditional_t<By == Step::vector || kRealign, Vector, Element>;
  constexpr unsigned kLoads = kStepsAtOnce<By>;
  const unsigned shift = kRealign ? reinterpret_cast<std::uintptr_t>(start) % sizeof(Vector) : 0;
  start -= shift / sizeof(Element);
  asm("" : "+l"(start));  // or the compiler works the address out again for every load
  auto result = detail::identity_of(reducer);
#pragma unroll 1
  for (; lane < steps; lane += kLoads * lanes) {
    std::conditional_t<By == Step::element, Element, Vector> loaded[kLoads] = {};
    if constexpr (By == Step::element && kIsCostlyToCombine<Reducer>) {
      if (lane + (kLoads - 1) * lanes < steps) {
        const Element* first = start + lane;
#pragma unroll
        for (unsigned k = 0; k < kLoads; ++k) loaded[k] = Load{}(first + k * lanes);
        result =
            reducer.combine(result, detail::lift_all(reducer, loaded, first_index + lane, lanes));
        continue;
      }
    }
#pragma unroll
    for (unsigned k = 0, step = lane; k < kLoads; ++k, step += lanes) {
      if constexpr (By == Step::element) {
        if (step < steps) loaded[k] = Load{}(start + step);
      } else {
        const auto* vectors = reinterpret_cast<const Elements<Unit>*>(start);
        loaded[k] = detail::load_if(step < steps, vectors + step, PlainLoad{});
      }
    }
    if constexpr (kRealign) {
      const auto* next = reinterpret_cast<const Elements<Vector>*>(start) + 1;
#pragma unroll
      for (unsigned k = 0, step = lane; k < kLoads; ++k, step += lanes) {
        const Vector high = detail::load_if(step < steps, next + step, PlainLoad{});
        loaded[k] = detail::realign(loaded[k], high, shift);
      }
    }
    const auto lifted = [&](unsigned k) {
      const unsigned step = lane + k * lanes;
      if constexpr (By == Step::element) {
        return detail::lift_element_if(reducer, step < steps, detail::not_before_here(loaded[k]),
                                       first_index + step);
      } else {
        return detail::lift_vector_if(reducer, step < steps, loaded[k],
                                      first_index + std::size_t{step} * kVectorLength<Element>);
      }
    };
    if constexpr (!kIsCostlyToCombine<Reducer>) {
      result = reducer.combine(result, detail::combine_tree<kLoads>(reducer, lifted));
    } else if constexpr (By != Step::element) {
      const std::size_t index = first_index + std::size_t{lane} * kVectorLength<Element>;
      result = detail::add_vectors(reducer, result, loaded, index, lanes, steps - lane);
    } else {
#pragma unroll
      for (unsigned k = 0; k < kLoads; ++k) {
        if (lane + k * lanes < steps) result = reducer.combine(result, lifted(k));
      }
    }
  }
  return result;
}

// Realigning the first and the last whole vector of a row would read outside it. So those two, and
// the elements after them, are the row's edges. The steps are the vectors between the edges.
inline constexpr unsigned kEdgeVectors = 2;

template <Step By, typename Element>
__host__ __device__ constexpr std::size_t steps_of(std::size_t length) {
  if (By == Step::element) return length;
  return length / kVectorLength<Element> - (By == Step::realigned_vector ? kEdgeVectors : 0);
}

// Takes `steps` steps of a row, from the step `first` on. The first part also takes the edges.
template <Step By, typename Reducer>
__device__ __forceinline__ auto reduce_part(const Reducer& reducer, const InputOf<Reducer>* row,
                                            std::size_t length, std::size_t first, unsigned steps,
                                            unsigned lane, unsigned lanes) {
  using Element = InputOf<Reducer>;
  constexpr unsigned kLength = By == Step::element ? 1 : kVectorLength<Element>;
  if constexpr (By != Step::realigned_vector) {
    return detail::reduce_steps<By>(reducer, row + first * kLength, first * kLength, steps, lane,
                                    lanes);
  } else {
    const unsigned edges = first == 0 && steps > 0 ? kEdgeVectors * kLength + length % kLength : 0;
    const auto index_of = [&](unsigned edge) {
      return edge < kLength ? edge : length - edges + edge;
    };
    Element element = lane < edges ? PlainLoad{}(row + index_of(lane)) : Element{};
    const std::size_t index = (first + 1) * kLength;
    auto result = detail::reduce_steps<By>(reducer, row + index, index, steps, lane, lanes);
#pragma unroll 1
    for (unsigned edge = lane; edge < edges; edge += lanes) {
      if (edge != lane) element = PlainLoad{}(row + index_of(edge));
      result = reducer.combine(result, reducer.lift(element, index_of(edge)));
    }
    return result;
  }
}

}  // namespace reduction_lab::detail
