// A thread's part of one row or segment. The order of the operations depends only on each element's
// index in the row, unless the reducer gives the same bits in any order.
#pragma once

#include <reduction_lab/detail/thread/load.cuh>
#include <reduction_lab/detail/thread/vectors.cuh>

namespace reduction_lab::detail {

// One thread takes a segment of up to this many elements by itself.
inline constexpr unsigned kMaxShortSegment = 64;

template <typename Reducer>
__device__ __forceinline__ auto reduce_short(const Reducer& reducer,
                                             const InputOf<Reducer>* elements, unsigned length) {
  constexpr int kChains = kIsCostlyToCombine<Reducer> ? 1 : 8;
  AccumulatorOf<Reducer> chains[kChains];
  for (auto& chain : chains) chain = detail::identity_of(reducer);
#pragma unroll 1
  for (int left = static_cast<int>(length); left > 0; left -= kChains, elements += kChains) {
#pragma unroll
    for (int k = 0; k < kChains; ++k) {
      if (k >= left) continue;
      chains[k] = reducer.combine(chains[k], reducer.lift(elements[k], length - left + k));
    }
  }
  return detail::combine_tree<kChains>(reducer, [&](int k) { return chains[k]; });
}

// What a lane takes at a time. An unaligned vector is loaded element by element, and gives the same
// bits as an aligned one. A realigned vector is cut from the two aligned vectors around it.
// An inner vector starts at a multiple of 16 bytes, so the order depends on the row's address.
enum class Step { element, vector, unaligned_vector, realigned_vector, inner_vector };

template <Step By>
inline constexpr unsigned kStepsAtOnce = By == Step::element ? 16 : kItemsPerThread;

// Lane `lane` takes every `lanes`th element, and `lanes` is a power of two. `start` is the element
// that has `first_index`. Whole batches need no bounds checks. What is left after them does, and is
// loaded `Rest` elements at a time.
template <unsigned Rest, typename Load, typename Reducer>
__device__ __forceinline__ auto reduce_elements(const Reducer& reducer,
                                                const InputOf<Reducer>* start,
                                                std::size_t first_index, unsigned count,
                                                unsigned lane, unsigned lanes) {
  constexpr unsigned kLoads = kStepsAtOnce<Step::element>;
  auto result = detail::identity_of(reducer);
#pragma unroll 1
  for (; lane + (kLoads - 1) * lanes < count; lane += kLoads * lanes) {
    const auto* first = start + lane;
    InputOf<Reducer> loaded[kLoads];
#pragma unroll
    for (unsigned k = 0; k < kLoads; ++k) loaded[k] = Load{}(first + k * lanes);
    result = reducer.combine(result, detail::lift_all(reducer, loaded, first_index + lane, lanes));
  }
#pragma unroll 1
  for (; lane < count; lane += Rest * lanes) {
    const auto* first = start + lane;
    asm("" : "+l"(first));  // or the compiler works the address out again for every load
    const unsigned left = count - lane;
    // `k < turns` and `k * lanes < left` are the same test. If the loads and the sums shared its
    // predicates, the compiler would run out of them, and would wait for some loads before it
    // issued the others.
    const unsigned turns = (left + lanes - 1) >> (__ffs(lanes) - 1);
    InputOf<Reducer> loaded[Rest] = {};
#pragma unroll
    for (unsigned k = 0; k < Rest; ++k) {
      if (k < turns) loaded[k] = Load{}(first + k * lanes);
    }
    auto batch = reducer.lift(detail::not_before_here(loaded[0]), first_index + lane);
#pragma unroll
    for (unsigned k = 1; k < Rest; ++k) {
      if (k * lanes >= left) continue;
      const std::size_t index = first_index + lane + k * lanes;
      batch = reducer.combine(batch, reducer.lift(detail::not_before_here(loaded[k]), index));
    }
    result = reducer.combine(result, batch);
  }
  return result;
}

// The same, for every `lanes`th vector.
template <Step By, typename Reducer>
__device__ __forceinline__ auto reduce_steps(const Reducer& reducer, const InputOf<Reducer>* start,
                                             std::size_t first_index, unsigned steps, unsigned lane,
                                             unsigned lanes) {
  using Element = InputOf<Reducer>;
  constexpr bool kRealign = By == Step::realigned_vector;
  using Unit = std::conditional_t<By == Step::unaligned_vector, Element, Vector>;
  constexpr unsigned kLoads = kStepsAtOnce<By>;
  const unsigned shift = kRealign ? reinterpret_cast<std::uintptr_t>(start) % sizeof(Vector) : 0;
  const auto* vectors = reinterpret_cast<const Elements<Unit>*>(start - shift / sizeof(Element));
  asm("" : "+l"(vectors));  // or the compiler works the address out again for every load
  auto result = detail::identity_of(reducer);
#pragma unroll 1
  for (; lane < steps; lane += kLoads * lanes) {
    Vector loaded[kLoads];
#pragma unroll
    for (unsigned k = 0, step = lane; k < kLoads; ++k, step += lanes) {
      loaded[k] = detail::load_if(step < steps, vectors + step, PlainLoad{});
    }
    if constexpr (kRealign) {
#pragma unroll
      for (unsigned k = 0, step = lane; k < kLoads; ++k, step += lanes) {
        const Vector high = detail::load_if(step < steps, vectors + 1 + step, PlainLoad{});
        loaded[k] = detail::realign(loaded[k], high, shift);
      }
    }
    if constexpr (kIsCostlyToCombine<Reducer>) {
      const std::size_t index = first_index + std::size_t{lane} * kVectorLength<Element>;
      result = detail::add_vectors(reducer, result, loaded, index, lanes, steps - lane);
    } else {
      const auto lifted = [&](unsigned k) {
        const unsigned step = lane + k * lanes;
        return detail::lift_vector_if(reducer, step < steps, loaded[k],
                                      first_index + std::size_t{step} * kVectorLength<Element>);
      };
      auto batch = detail::combine_tree<kBatch>(reducer, lifted);
      if (lane + kBatch * lanes < steps) {
        batch = reducer.combine(batch, detail::combine_tree<kBatch, kBatch>(reducer, lifted));
      }
      result = reducer.combine(result, batch);
    }
  }
  return result;
}

// Realigning the first and the last whole vector of a row would read outside it. So those two, and
// the elements after them, are the row's edges. The steps are the vectors between the edges.
// For inner vectors, the first edge ends at an aligned address, and the last edge takes the rest.
inline constexpr unsigned kEdgeVectors = 2;

template <Step By>
inline constexpr bool kHasEdges = By == Step::realigned_vector || By == Step::inner_vector;

template <Step By, typename Element>
__host__ __device__ constexpr std::size_t steps_of(std::size_t length) {
  if (By == Step::element) return length;
  return length / kVectorLength<Element> - (kHasEdges<By> ? kEdgeVectors : 0);
}

// Takes `steps` steps of a row, from the step `first` on. The first part also takes the edges.
template <Step By, typename Reducer>
__device__ __forceinline__ auto reduce_part(const Reducer& reducer, const InputOf<Reducer>* row,
                                            std::size_t length, std::size_t first, unsigned steps,
                                            unsigned lane, unsigned lanes) {
  using Element = InputOf<Reducer>;
  constexpr unsigned kLength = kVectorLength<Element>;
  if constexpr (By == Step::element) {
    return detail::reduce_elements<kStepsAtOnce<By>, PlainLoad>(reducer, row + first, first, steps,
                                                                lane, lanes);
  } else if constexpr (!kHasEdges<By>) {
    return detail::reduce_steps<By>(reducer, row + first * kLength, first * kLength, steps, lane,
                                    lanes);
  } else {
    const unsigned edges = first == 0 && steps > 0 ? kEdgeVectors * kLength + length % kLength : 0;
    const unsigned shift = reinterpret_cast<std::uintptr_t>(row) / sizeof(Element) % kLength;
    const unsigned head = By == Step::inner_vector ? kLength - shift : kLength;
    const auto index_of = [&](unsigned edge) { return edge < head ? edge : length - edges + edge; };
    Element element = lane < edges ? PlainLoad{}(row + index_of(lane)) : Element{};
    const std::size_t index = first * kLength + head;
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
