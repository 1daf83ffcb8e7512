// Joining the warps of a block.
#pragma once

#include <reduction_lab/detail/warp.cuh>

namespace reduction_lab::detail {

// Every thread gets the result. Two calls for one type need a barrier between them.
template <typename Operation, typename Value>
__device__ __forceinline__ Value join_block(Value value) {
  __shared__ Value of_warps[kWarp];
  const unsigned warps = blockDim.x / kWarp;
  value = join_warp<Operation>(value);
  if (threadIdx.x % kWarp == 0) of_warps[threadIdx.x / kWarp] = value;
  __syncthreads();
  // Every warp does this: a branch around it would cost the first more than it saves the others.
  value = of_warps[threadIdx.x & (warps - 1)];
  if constexpr (std::is_class_v<Value>) {
    return Operation::of_warp(value);  // it picks one value, so repeats do no harm
  } else {
    return join_lanes<Operation>(value, warps);
  }
}

}  // namespace reduction_lab::detail
