#pragma once

#include "../cooperative_groups.h"

namespace cooperative_groups {

using std::plus;

// With tiles of more than a warp, the whole block must call it.
template <unsigned Size, typename T, typename Combine>
T reduce(thread_block_tile<Size> tile, T value, Combine combine) {
  for (unsigned distance = std::min(Size, cpu::kWarp) / 2; distance > 0; distance /= 2) {
    value = combine(value, __shfl_xor_sync(~0U, value, distance));
  }
  if (Size <= cpu::kWarp) return value;
  struct Warps {
    T sums[cpu::kMaxThreads / cpu::kWarp];
  };
  T* sums = cpu::shared<Warps>().sums;
  sums[threadIdx.x / cpu::kWarp] = value;
  __syncthreads();
  sums += (threadIdx.x - tile.thread_rank()) / cpu::kWarp;
  value = sums[0];
  for (unsigned warp = 1; warp < Size / cpu::kWarp; ++warp) value = combine(value, sums[warp]);
  __syncthreads();
  return value;
}

}  // namespace cooperative_groups
