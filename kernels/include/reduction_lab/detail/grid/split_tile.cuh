// A tile of results that several blocks share. They are combined as ticket.cuh describes.
#pragma once

#include <reduction_lab/detail/grid/ticket.cuh>

namespace reduction_lab::detail {

// A tile has slots for each of its partial results, and then one for its tickets.
__host__ __device__ constexpr unsigned slots_of_tile(unsigned partials, unsigned words) {
  return partials * words + 1;
}

// Every thread makes one as its block starts, which takes the block's ticket. The block sends its
// partial results, and the block that started last collects them all. Each partial result has a
// place, from 0 to splits * results, which the kernel chooses.
//
// The slots hold word 0 of all the partial results, then word 1, and so on. A warp's accesses are
// then coalesced.
template <typename Reducer>
class SplitTile {
  using WideAccumulator = WideOf<Reducer>;

 public:
  // The tiles lie one after another from `slots` on. One that is not split touches none of them.
  __device__ __forceinline__ SplitTile(Slot* slots, unsigned tile, unsigned splits,
                                       unsigned results, bool is_split = true)
      : splits_(splits), places_(splits * results) {
    const unsigned own = slots_of_tile(places_, kWords<WideAccumulator>);
    slots_ = slots + (is_split ? tile * own : 0);
    counter_ = &slots_[is_split ? own - 1 : 0].bits;
    ticket_ = take_ticket(counter_, is_split);
  }

  template <typename Value>
  __device__ __forceinline__ void send(unsigned place, Value partial) const {
    detail::send(slots_ + place, 0, detail::convert<WideAccumulator>(partial), places_);
  }

  // Every thread of the block must call this.
  __device__ __forceinline__ bool is_collector() const {
    return is_last(counter_, ticket_, splits_);
  }

  // Combines what was sent to the places first, first + stride, and so on, below `end`. It looks at
  // up to `AtOnce` of them before it waits for any.
  template <unsigned AtOnce>
  __device__ __forceinline__ WideAccumulator collect(const Reducer& reducer, unsigned first,
                                                     unsigned stride, unsigned end) const {
    constexpr unsigned kAtOnce = kWords<WideAccumulator> <= 2 ? AtOnce : 1;
    WideAccumulator total = detail::identity_of<WideAccumulator>(reducer);
#pragma unroll 1
    for (; first < end; first += kAtOnce * stride) {
      Seen<WideAccumulator> seen[kAtOnce] = {};
#pragma unroll
      for (unsigned k = 0, place = first; k < kAtOnce; ++k, place += stride) {
        if (kAtOnce > 1 && place < end) seen[k] = look<WideAccumulator>(slots_ + place, 0, places_);
      }
#pragma unroll
      for (unsigned k = 0, place = first; k < kAtOnce; ++k, place += stride) {
        if (place < end)
          total = reducer.combine(total, detail::receive(slots_ + place, 0, seen[k], places_));
      }
    }
    return total;
  }

  // All of the above, for a tile of one result that the block's first thread holds. True in the
  // block where that becomes the tile's total.
  __device__ __forceinline__ bool join(const Reducer& reducer, unsigned split,
                                       AccumulatorOf<Reducer>& partial) const {
    if (threadIdx.x == 0) send(split, partial);
    if (!is_collector()) return false;
    const WideAccumulator own = collect<1>(reducer, threadIdx.x, blockDim.x, splits_);
    partial = detail::convert<AccumulatorOf<Reducer>>(detail::block_reduce(reducer, own));
    return true;
  }

 private:
  Slot* slots_;
  Counter* counter_;
  std::uint64_t ticket_;
  unsigned splits_;
  unsigned places_;
};

}  // namespace reduction_lab::detail
