// Combining the partial results that the blocks of one tile have sent. See ticket.cuh.
#pragma once

#include <reduction_lab/detail/grid/ticket.cuh>

namespace reduction_lab::detail {

// Combines the values that were sent to the places first, first + stride, and so on, below `end`.
// It looks at `AtOnce` of them before it waits for any.
template <unsigned AtOnce, typename Reducer>
__device__ __forceinline__ auto collect(const Reducer& reducer, Slot* slots, unsigned first,
                                        unsigned stride, unsigned end) {
  using WideAccumulator = WideOf<Reducer>;
  WideAccumulator total = detail::identity_of<WideAccumulator>(reducer);
#pragma unroll 1
  for (; first < end; first += AtOnce * stride) {
    Seen<WideAccumulator> seen[AtOnce] = {};
#pragma unroll
    for (unsigned k = 0, place = first; k < AtOnce; ++k, place += stride) {
      if (place < end) seen[k] = look<WideAccumulator>(slots, place);
    }
#pragma unroll
    for (unsigned k = 0, place = first; k < AtOnce; ++k, place += stride) {
      if (place < end) total = reducer.combine(total, detail::receive(slots, place, seen[k]));
    }
  }
  return total;
}

}  // namespace reduction_lab::detail
