// Joining the threads of a warp and the warps of a block.
#pragma once

#include <reduction_lab/detail/operations.cuh>

namespace reduction_lab::detail {

inline constexpr unsigned kWarp = 32;
inline constexpr unsigned kAllLanes = 0xffffffff;

// Every lane gets the result, with the same bits.
template <typename Operation, typename Value>
__device__ __forceinline__ Value join_warp(Value value) {
#pragma unroll
  for (unsigned distance = kWarp / 2; distance > 0; distance /= 2) {
    value = Operation::join(value, __shfl_xor_sync(kAllLanes, value, distance));
  }
  return value;
}

// The first warp gets the result.
template <typename Operation>
__device__ __forceinline__ typename Operation::Total join_block(
    typename Operation::Partial partial) {
  using Total = typename Operation::Total;
  __shared__ Total warp_totals[kWarp];
  const Total warp_total = join_warp<Operation>(partial);
  if (threadIdx.x % kWarp == 0) warp_totals[threadIdx.x / kWarp] = warp_total;
  __syncthreads();
  if (threadIdx.x >= kWarp) return warp_total;
  const bool present = threadIdx.x < blockDim.x / kWarp;
  return join_warp<Operation>(present ? warp_totals[threadIdx.x] : Total(Operation::identity()));
}

}  // namespace reduction_lab::detail
