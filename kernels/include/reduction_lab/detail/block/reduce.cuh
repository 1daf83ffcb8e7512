// Combining the warps of a block.
#pragma once

#include <reduction_lab/detail/warp/reduce.cuh>

namespace reduction_lab::detail {

// Shared memory cannot hold a type that has a constructor, so this holds its bytes.
template <typename Value, unsigned Count>
struct Uninitialised {
  alignas(Value) unsigned char bytes[Count * sizeof(Value)];

  __device__ Value& operator[](unsigned index) { return reinterpret_cast<Value*>(bytes)[index]; }
};

// The first thread gets the result. Two calls for one type need a barrier between them.
template <typename Reducer, typename Value>
__device__ __forceinline__ Value block_reduce(const Reducer& reducer, Value value) {
  using Values = Uninitialised<Value, kWarp>;
  __shared__ Values of_warps;
  const unsigned warps = blockDim.x / kWarp;
  value = detail::warp_reduce(reducer, value);
  if (threadIdx.x % kWarp == 0) of_warps[threadIdx.x / kWarp] = value;
  __syncthreads();
  // Every warp does this: a branch around it would cost the first more than it saves the others.
  value = of_warps[threadIdx.x & (warps - 1)];
  if constexpr (kReducesItsOwnWarp<Reducer, Value>) {
    return reducer.warp_reduce(threadIdx.x % kWarp < warps ? value : detail::identity_of(reducer));
  } else {
    return detail::reduce_lanes(reducer, value, warps);
  }
}

// The threads form `groups` rows of `results` values. The first row gets each result's total.
template <typename Reducer, typename Value>
__device__ __forceinline__ Value reduce_groups(const Reducer& reducer, Value value, Value* shared,
                                               unsigned results, unsigned groups) {
#pragma unroll 1
  while (groups > 1) {
    const unsigned staying = (groups + 1) / 2;
    // Each round writes only below what the round before it read.
    if (threadIdx.x >= staying * results && threadIdx.x < groups * results) {
      shared[threadIdx.x] = value;
    }
    __syncthreads();
    if (threadIdx.x < (groups - staying) * results) {
      value = reducer.combine(value, shared[threadIdx.x + staying * results]);
    }
    groups = staying;
  }
  return value;
}

}  // namespace reduction_lab::detail
