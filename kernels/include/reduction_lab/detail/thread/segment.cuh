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
  for (auto& chain : chains) chain = reducer.identity();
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

// What a lane takes at a time. Both kinds of vector give the same bits.
enum class Step { element, vector, unaligned_vector };

// Half-precision loads are narrow, so a reducer with a struct accumulator keeps more in flight.
template <typename Reducer>
inline constexpr unsigned kElementsAtOnce =
    kIsCostlyToCombine<Reducer> && kIsHalf<InputOf<Reducer>> ? 32 : 16;
template <Step By, typename Reducer>
inline constexpr unsigned kStepsAtOnce =
    By == Step::element ? kElementsAtOnce<Reducer> : kItemsPerThread;

// Lane `lane` of `lanes` takes every `lanes`th step, from global memory. `start` is the element
// that has `first_index`.
template <Step By, typename Reducer>
__device__ __forceinline__ auto reduce_steps(const Reducer& reducer, const InputOf<Reducer>* start,
                                             std::size_t first_index, unsigned steps, unsigned lane,
                                             unsigned lanes) {
  using Element = InputOf<Reducer>;
  using Unit = std::conditional_t<By == Step::vector, Vector, Element>;
  constexpr unsigned kLoads = kStepsAtOnce<By, Reducer>;
  asm("" : "+l"(start));  // or the compiler works the address out again for every load
  auto result = reducer.identity();
#pragma unroll 1
  for (; lane < steps; lane += kLoads * lanes) {
    std::conditional_t<By == Step::element, Element, Vector> loaded[kLoads] = {};
    if constexpr (By == Step::element && kIsCostlyToCombine<Reducer>) {
      if (lane + (kLoads - 1) * lanes < steps) {
        const Element* first = start + lane;
#pragma unroll
        for (unsigned k = 0; k < kLoads; ++k) loaded[k] = PlainLoad{}(first + k * lanes);
        result =
            reducer.combine(result, detail::lift_all(reducer, loaded, first_index + lane, lanes));
        continue;
      }
    }
#pragma unroll
    for (unsigned k = 0, step = lane; k < kLoads; ++k, step += lanes) {
      if constexpr (By == Step::element) {
        if (step < steps) loaded[k] = PlainLoad{}(start + step);
      } else {
        const auto* vectors = reinterpret_cast<const Elements<Unit>*>(start);
        loaded[k] = detail::load_if(step < steps, vectors + step, PlainLoad{});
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

}  // namespace reduction_lab::detail
