// Joining the lanes of a warp. Every lane gets the result, with the same bits.
#pragma once

#include <reduction_lab/detail/operations.cuh>
#include <reduction_lab/detail/shape.hpp>

namespace reduction_lab::detail {

inline constexpr unsigned kAllLanes = 0xffffffff;

template <typename Operation, typename Value>
__device__ __forceinline__ Value join_warp(Value value) {
  if constexpr (std::is_class_v<Value>) {
    return Operation::of_warp(value);
  } else {
#pragma unroll
    for (unsigned distance = kWarp / 2; distance > 0; distance /= 2) {
      value = Operation::join(value, __shfl_xor_sync(kAllLanes, value, distance));
    }
    return value;
  }
}

// Each run of `lanes` neighbours, a power of two, is joined on its own.
template <typename Operation, typename Value>
__device__ __forceinline__ Value join_lanes(Value value, unsigned lanes) {
#pragma unroll 1
  for (unsigned distance = lanes / 2; distance > 0; distance /= 2) {
    value = Operation::join(value, __shfl_xor_sync(kAllLanes, value, distance));
  }
  return value;
}

__device__ __forceinline__ unsigned warp_greatest(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_max_sync(kAllLanes, value);
#else
  return join_warp<Max<unsigned> >(value);
#endif
}

__device__ __forceinline__ Word warp_greatest(Word value) {
  const auto own = static_cast<unsigned>(value >> 32);
  const unsigned high = warp_greatest(own);
  return Word{high} << 32 | warp_greatest(own == high ? static_cast<unsigned>(value) : 0);
}

// It wraps.
__device__ __forceinline__ unsigned warp_sum(unsigned value) {
#if __CUDA_ARCH__ >= 800
  return __reduce_add_sync(kAllLanes, value);
#else
  return static_cast<unsigned>(join_warp<Sum<unsigned> >(std::uint64_t{value}));
#endif
}

}  // namespace reduction_lab::detail
