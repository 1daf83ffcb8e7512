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

template <typename T>
inline constexpr int kVectorLength = sizeof(Vector) / sizeof(T);
template <typename T>
inline constexpr bool kIsHalf = std::is_same_v<T, __half> || std::is_same_v<T, __nv_bfloat16>;
template <typename T>
inline constexpr bool kIsSupported =
    kIsHalf<T> || std::is_same_v<T, float> || std::is_same_v<T, double> ||
    (std::is_integral_v<T> && sizeof(T) <= 8);

// What sums of floats are kept in.
template <typename T>
using Real = std::conditional_t<std::is_same_v<T, double>, double, float>;

template <typename To, typename From>
__device__ __forceinline__ To bit_cast(const From& from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(static_cast<void*>(&to), &from, sizeof(To));
  return to;
}

// Zero, but the compiler cannot know it: our blocks have one dimension.
//
// ptxas 12.4 to 13.4 may clear a pair of registers, overwrite it under a predicate, and then read
// it before the clearing has landed. Any choice between a value and a known zero can compile to
// that. `./reproduce scan` finds the pattern.
__device__ __forceinline__ std::uint64_t hidden_zero() {
  return std::uint64_t{blockDim.y - 1} << 32 | (blockDim.z - 1);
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
    return detail::convert<To>(__half2float(from));
  } else if constexpr (std::is_same_v<From, __nv_bfloat16>) {
    return detail::convert<To>(__bfloat162float(from));
  } else if constexpr (std::is_same_v<To, __half>) {
    return __float2half(detail::convert<float>(from));
  } else if constexpr (std::is_same_v<To, __nv_bfloat16>) {
    return __float2bfloat16(detail::convert<float>(from));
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
__device__ __forceinline__ double subtract(double left, double right) {
  return __dadd_rn(left, -right);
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

__device__ __forceinline__ float multiply_add(float left, float right, float sum) {
  asm("fma.rn.f32 %0, %1, %2, %0;" : "+f"(sum) : "f"(left), "f"(right));
  return sum;
}
__device__ __forceinline__ double multiply_add(double left, double right, double sum) {
  return fma(left, right, sum);
}

// In float these two take one instruction of the special function unit, and are within 2 ulp.
__device__ __forceinline__ float reciprocal(float value) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}
__device__ __forceinline__ double reciprocal(double value) { return 1 / value; }

__device__ __forceinline__ float exponential(float value) {
  constexpr float kLog2OfE = 1.44269504F;
  value = multiply(value, kLog2OfE);
  asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(value));
  return value;
}
// This is not inlined, because a copy for each element of a batch would spill registers.
inline __device__ __noinline__ double exponential(double value) { return exp(value); }

// Within 2^-22 of the logarithm near 1, and within 2 ulp elsewhere.
__device__ __forceinline__ float logarithm(float value) {
  constexpr float kLogOf2 = 0.693147181F;
  asm("lg2.approx.ftz.f32 %0, %0;" : "+f"(value));
  return multiply(value, kLogOf2);
}
__device__ __forceinline__ double logarithm(double value) { return log(value); }

__device__ __forceinline__ float square_root(float value) {
  asm("sqrt.rn.f32 %0, %0;" : "+f"(value));
  return value;
}
__device__ __forceinline__ double square_root(double value) { return sqrt(value); }

__device__ __forceinline__ float magnitude(float value) {
  asm("abs.f32 %0, %0;" : "+f"(value));
  return value;
}
__device__ __forceinline__ double magnitude(double value) { return fabs(value); }

template <typename T>
__device__ __forceinline__ T infinity() {
  return detail::convert<T>(__uint_as_float(0x7f800000));
}

template <typename T>
__device__ __forceinline__ T not_a_number() {
  if constexpr (std::is_same_v<T, double>) {
    return __longlong_as_double(~0ULL >> 1);
  } else {
    return __uint_as_float(~0U >> 1);
  }
}

template <typename T>
__device__ __forceinline__ bool is_finite(T value) {
  return magnitude(value) < infinity<T>();
}

// By a count, whose reciprocal is a normal number. A full division has a branch for the others,
// which costs a short reduction too much. The remainder corrects the product's rounding.
__device__ __forceinline__ float divide(float value, float count) {
  const float inverse = reciprocal(count);
  const float quotient = multiply(value, inverse);
  const float remainder = multiply_add(-quotient, count, value);
  const bool is_inexact = (bit_cast<unsigned>(remainder) << 1) - 1 < 0xfeffffff;  // finite, not 0
  return is_inexact ? multiply_add(remainder, inverse, quotient) : quotient;
}
__device__ __forceinline__ double divide(double value, double count) { return value / count; }

// Both skip NaN.
template <bool IsMin>
__device__ __forceinline__ float min_or_max(float left, float right) {
  if constexpr (IsMin) {
    asm("min.f32 %0, %0, %1;" : "+f"(left) : "f"(right));
  } else {
    asm("max.f32 %0, %0, %1;" : "+f"(left) : "f"(right));
  }
  return left;
}
template <bool IsMin>
__device__ __forceinline__ double min_or_max(double left, double right) {
  return IsMin ? fmin(left, right) : fmax(left, right);
}

template <bool IsMin, typename T>
__device__ __forceinline__ T min_or_max_or_nan(T left, T right) {
#if __CUDA_ARCH__ >= 800
  if constexpr (std::is_same_v<T, float>) {
    if constexpr (IsMin) {
      asm("min.NaN.f32 %0, %0, %1;" : "+f"(left) : "f"(right));
    } else {
      asm("max.NaN.f32 %0, %0, %1;" : "+f"(left) : "f"(right));
    }
    return left;
  } else
#endif
    return left != left || right != right ? not_a_number<T>() : min_or_max<IsMin>(left, right);
}

}  // namespace reduction_lab::detail
