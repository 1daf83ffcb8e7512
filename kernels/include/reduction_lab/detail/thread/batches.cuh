// Lifting any number of elements that a thread can read at once, such as from shared memory.
#pragma once

#include <reduction_lab/detail/reducer_traits.cuh>

namespace reduction_lab::detail {

// `element(k)` has the index `index + k * step`.
template <unsigned Count, typename Reducer, typename Read>
__device__ __forceinline__ AccumulatorOf<Reducer> lift_batch(const Reducer& reducer,
                                                             const Read& element, std::size_t index,
                                                             std::size_t step) {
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

}  // namespace reduction_lab::detail
