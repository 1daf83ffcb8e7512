// The element types, and arithmetic on them that no compiler flag changes.
//
// --use_fast_math flushes denormals in every float operation that is not written in PTX, and
// PyTorch's flags remove the half types' conversions.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cstdint>
#include <cstring>
#include <type_traits>

namespace reduction_lab::detail {

using Vector = uint4;
using Word = unsigned long long;

template <typename T>
inline constexpr int kVectorLength = sizeof(Vector) / sizeof(T);
template <typename T>
inline constexpr bool kIsHalf = std::is_same_v<T, __half> || std::is_same_v<T, __nv_bfloat16>;
template <typename T>
inline constexpr bool kIsSupported =
    kIsHalf<T> || std::is_same_v<T, float> || std::is_same_v<T, double> ||
    (std::is_integral_v<T> && sizeof(T) <= 8);

template <typename To, typename From>
__device__ __forceinline__ To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

template <typename T>
struct Elements {
  T at[kVectorLength<T>];
};

template <typename To, typename From>
__device__ __forceinline__ To convert(From from) {
  if constexpr (std::is_same_v<To, From>) {
    return from;
  } else if constexpr (std::is_same_v<From, __half>) {
    return convert<To>(__half2float(from));
  } else if constexpr (std::is_same_v<From, __nv_bfloat16>) {
    return convert<To>(__bfloat162float(from));
  } else if constexpr (std::is_same_v<To, __half>) {
    return __float2half(convert<float>(from));
  } else if constexpr (std::is_same_v<To, __nv_bfloat16>) {
    return __float2bfloat16(convert<float>(from));
  } else if constexpr (std::is_same_v<From, float> && std::is_same_v<To, double>) {
    double wide;
    asm("cvt.f64.f32 %0, %1;" : "=d"(wide) : "f"(from));
    return wide;
  } else if constexpr (std::is_same_v<From, double> && std::is_same_v<To, float>) {
    float narrow;
    asm("cvt.rn.f32.f64 %0, %1;" : "=f"(narrow) : "d"(from));
    return narrow;
  } else {
    return static_cast<To>(from);
  }
}

// A product is never fused with a sum.
__device__ __forceinline__ float add(float left, float right) {
  asm("add.rn.f32 %0, %0, %1;" : "+f"(left) : "f"(right));
  return left;
}
__device__ __forceinline__ double add(double left, double right) { return __dadd_rn(left, right); }

__device__ __forceinline__ float subtract(float left, float right) {
  asm("sub.rn.f32 %0, %0, %1;" : "+f"(left) : "f"(right));
  return left;
}

__device__ __forceinline__ float multiply(float left, float right) {
  asm("mul.rn.f32 %0, %0, %1;" : "+f"(left) : "f"(right));
  return left;
}
__device__ __forceinline__ double multiply(double left, double right) {
  return __dmul_rn(left, right);
}
__device__ __forceinline__ std::uint64_t multiply(std::uint64_t left, std::uint64_t right) {
  return left * right;
}

// Both skip NaN.
template <bool Least>
__device__ __forceinline__ float extreme(float left, float right) {
  if constexpr (Least) {
    asm("min.f32 %0, %0, %1;" : "+f"(left) : "f"(right));
  } else {
    asm("max.f32 %0, %0, %1;" : "+f"(left) : "f"(right));
  }
  return left;
}
template <bool Least>
__device__ __forceinline__ double extreme(double left, double right) {
  return Least ? fmin(left, right) : fmax(left, right);
}

__device__ __forceinline__ float magnitude(float value) {
  asm("abs.f32 %0, %0;" : "+f"(value));
  return value;
}

}  // namespace reduction_lab::detail
