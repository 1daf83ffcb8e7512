// Sums over a warp and over a block, for the kernels that study something else.
#pragma once

#include "common/loads.cuh"

namespace lab {

constexpr unsigned kWarp = 32;
constexpr unsigned kAllLanes = 0xffffffff;

// The first lane gets the sum.
template <typename T>
__device__ T shuffle_sum(T sum) {
#pragma unroll
  for (unsigned stride = kWarp / 2; stride > 0; stride /= 2) {
    sum += __shfl_down_sync(kAllLanes, sum, stride);
  }
  return sum;
}

// The tree of reduce5.cu. The first thread gets the sum.
template <typename T>
__device__ __forceinline__ T block_sum(T sum, unsigned block = blockDim.x) {
  T* sums = share(sum);
#pragma unroll
  for (unsigned stride = 512; stride > kWarp; stride /= 2) {
    if (stride >= block) continue;
    if (threadIdx.x < stride) sums[threadIdx.x] = sum += sums[threadIdx.x + stride];
    __syncthreads();
  }
  if (threadIdx.x >= kWarp) return sum;
  return shuffle_sum(block > kWarp ? sum + sums[threadIdx.x + kWarp] : sum);
}

// Every warp applies `warp_sum`, then the first applies it to their sums.
template <typename T, typename WarpSum>
__device__ T sum_by_warps(T sum, WarpSum warp_sum) {
  __shared__ T warp_sums[kWarp];
  sum = warp_sum(sum);
  if (threadIdx.x % kWarp == 0) warp_sums[threadIdx.x / kWarp] = sum;
  __syncthreads();
  if (threadIdx.x >= kWarp) return sum;
  return warp_sum(element_or_nothing(warp_sums, threadIdx.x, blockDim.x / kWarp));
}

}  // namespace lab
