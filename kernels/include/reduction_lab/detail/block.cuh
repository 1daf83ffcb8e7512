// Joining the threads of a warp and the warps of a block.
#pragma once

#include <reduction_lab/detail/operations.cuh>
#include <reduction_lab/detail/shape.hpp>

namespace reduction_lab::detail {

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

// Every thread gets the result.
template <typename Operation, typename Value>
__device__ __forceinline__ Value join_block(Value value) {
  __shared__ Value of_warps[kWarp];
  const unsigned warps = blockDim.x / kWarp;
  value = join_warp<Operation>(value);
  if (threadIdx.x % kWarp == 0) of_warps[threadIdx.x / kWarp] = value;
  __syncthreads();
  // Every warp does this: a branch around it would cost the first more than it saves the others.
  value = of_warps[threadIdx.x & (warps - 1)];
#pragma unroll 1
  for (unsigned distance = warps / 2; distance > 0; distance /= 2) {
    value = Operation::join(value, __shfl_xor_sync(kAllLanes, value, distance));
  }
  return value;
}

}  // namespace reduction_lab::detail
