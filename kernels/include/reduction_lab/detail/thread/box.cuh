// A thread's part of one result, within a box in shared memory.
#pragma once

#include <reduction_lab/detail/box/walks.cuh>
#include <reduction_lab/detail/thread/batches.cuh>

namespace reduction_lab::detail {

// A thread's loop along one reduced side.
struct Loop {
  unsigned extent = 1;
  unsigned lanes = 1;
  int pitch = 0;
  int apart = 0;  // from one of the thread's elements to its next
  std::int64_t index_step = 0;
};

// A thread has two loops, and one number holds an index for each: the second is times this.
inline constexpr unsigned kField = 1U << 16;

// A variance loses more digits in a larger batch, so only narrow elements get that for its speed.
template <typename Reducer>
inline constexpr unsigned kLargestBatch =
    sizeof(InputOf<Reducer>) > 4                                   ? 4
    : sizeof(InputOf<Reducer>) == 4 && kIsCostlyToCombine<Reducer> ? 8
                                                                   : 16;

// Adds whole batches from `next` on, and then ever smaller ones. `left` counts the side's indices.
template <unsigned Count, typename Reducer>
__device__ __forceinline__ void add_batches(const Reducer& reducer, AccumulatorOf<Reducer>& result,
                                            const Loop& loop, const char* next, int left,
                                            std::size_t index) {
  const std::size_t step = loop.lanes * loop.index_step;
  const auto element = [&](int k) {
    return *reinterpret_cast<const InputOf<Reducer>*>(next + k * loop.apart);
  };
#pragma unroll 1
  while (static_cast<int>((Count - 1) * loop.lanes) < left) {
    result = reducer.combine(result, detail::lift_batch<Count>(reducer, element, index, step));
    next += int{Count} * loop.apart;
    left -= static_cast<int>(Count * loop.lanes);
    index += Count * step;
    if constexpr (Count < kLargestBatch<Reducer>) break;
  }
  if constexpr (Count > 1) detail::add_batches<Count / 2>(reducer, result, loop, next, left, index);
}

// `lanes` has the thread's first index in each loop, and `own` is the element at those. The indices
// that an earlier box has covered are left out.
template <typename Reducer>
__device__ __forceinline__ void add_box(const Reducer& reducer, AccumulatorOf<Reducer>& result,
                                        const Loop& batched, const Loop& other, const char* own,
                                        unsigned lanes, const Tiling::Origin& origin) {
  const unsigned first = (lanes + origin.overlaps) % kField;
  own += static_cast<int>(origin.overlaps % kField) * batched.pitch +
         static_cast<int>(origin.overlaps / kField) * other.pitch;
#pragma unroll 1
  for (unsigned at = (lanes + origin.overlaps) / kField; at < other.extent; at += other.lanes) {
    const std::size_t index = origin.output + first * batched.index_step + at * other.index_step;
    detail::add_batches<kLargestBatch<Reducer>>(reducer, result, batched, own,
                                                static_cast<int>(batched.extent - first), index);
    own += other.apart;
  }
}

}  // namespace reduction_lab::detail
