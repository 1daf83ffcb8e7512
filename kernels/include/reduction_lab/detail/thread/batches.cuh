// Reducing any number of elements that a thread can read at once, such as from shared memory.
#pragma once

#include <reduction_lab/detail/reducer_traits.cuh>

namespace reduction_lab::detail {

// `element(k)` has the index `index + k * step`.
template <unsigned Count, typename Reducer, typename Read>
__device__ __forceinline__ auto lift_batch(const Reducer& reducer, const Read& element,
                                           std::size_t index, std::size_t step) {
  if constexpr (Count == 1) {
    return reducer.lift(element(0), index);
  } else if constexpr (Count % 2 == 1 && !kLiftsOddCounts<Reducer>) {
    return reducer.combine(detail::lift_batch<Count - 1>(reducer, element, index, step),
                           reducer.lift(element(Count - 1), index + (Count - 1) * step));
  } else {
    InputOf<Reducer> values[Count];
#pragma unroll
    for (unsigned k = 0; k < Count; ++k) values[k] = element(k);
    return detail::lift_all(reducer, values, index, step);
  }
}

// The first `count` elements, as one batch.
template <unsigned Most, typename Reducer, typename Read>
__device__ __forceinline__ AccumulatorOf<Reducer> lift_few(const Reducer& reducer, const Read& element, unsigned count) {
  if constexpr (Most == 0) {
    return detail::identity_of(reducer);
  } else {
    if (count == Most) return detail::lift_batch<Most>(reducer, element, 0, 1);
    return detail::lift_few<Most - 1>(reducer, element, count);
  }
}

template <typename Reducer>
inline constexpr unsigned kLargestBatch = sizeof(InputOf<Reducer>) <= 4 ? 16 : 4;

// Adds whole batches for as long as `cursor` has that many elements, and then ever smaller ones.
template <typename Reducer, unsigned Fewest = 1, unsigned Count = kLargestBatch<Reducer>, typename Cursor>
__device__ __forceinline__ void add_batches(const Reducer& reducer, AccumulatorOf<Reducer>& result,
                                            Cursor& cursor) {
#pragma unroll 1
  while (cursor.has(Count)) {
    result = reducer.combine(
        result, detail::lift_batch<Count>(reducer, cursor, cursor.index(), cursor.step()));
    cursor.skip(Count);
    if constexpr (Count < kLargestBatch<Reducer>) break;
  }
  if constexpr (Count > Fewest) detail::add_batches<Reducer, Fewest, Count / 2>(reducer, result, cursor);
}

}  // namespace reduction_lab::detail
