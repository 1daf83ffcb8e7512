// A numbering of a block's threads in which consecutive ranks lie in different warps.
#pragma once

#include "common/trees.cuh"

namespace lab {

__device__ inline unsigned scattered_rank() {
  return threadIdx.x % kWarp * (blockDim.x / kWarp) + threadIdx.x / kWarp;
}

// How many threads further on the one is whose rank is `stride` higher.
__device__ inline unsigned scattered_distance(unsigned stride) {
  const unsigned warps = blockDim.x / kWarp;
  return stride >= warps ? stride >> (__ffs(warps) - 1) : stride * kWarp;
}

}  // namespace lab
