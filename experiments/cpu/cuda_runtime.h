// What nvcc gives device code without an include: its keywords, vector types and intrinsics.
#pragma once

#include <math.h>

#include <algorithm>
#include <cassert>
#include <climits>
#include <cmath>
#include <cstdio>
#include <type_traits>

#include "atomics.hpp"
#include "cuda_runtime_api.h"
#include "vector_types.h"

#define __CUDACC__ 1
#define __CUDA_ARCH__ 900
#define __global__
#define __device__
#define __host__
#define __constant__
#define __managed__ __attribute__((section("cpu_managed")))
#define __grid_constant__
#define __forceinline__ inline
#define __launch_bounds__(...)
#define __align__(bytes) __attribute__((aligned(bytes)))

inline constexpr int warpSize = cpu::kWarp;

namespace cpu {

// `Declaration` is a struct that holds one __shared__ variable.
template <typename Declaration>
Declaration& shared() {
  static const char key{};
  return *static_cast<Declaration*>(static_shared(&key, sizeof(Declaration), alignof(Declaration)));
}

template <typename To, typename From>
To bits_as(const From& from) {
  To to{};
  std::memcpy(static_cast<void*>(&to), &from, std::min(sizeof(To), sizeof(From)));
  return to;
}

template <typename T>
[[gnu::no_sanitize_thread]] T shuffle(unsigned mask, T value, unsigned source, unsigned width) {
  const Lanes lanes = warp_barrier(mask, bits_as<std::uint64_t>(value));
  return bits_as<T>(lanes.values[source / width == lane() / width ? source : lane()]);
}

template <typename T, typename Combine>
T across_lanes(unsigned mask, T value, Combine combine) {
  const Lanes lanes = warp_barrier(mask, bits_as<std::uint64_t>(value));
  for (unsigned other = 0; other < kWarp; ++other) {
    if (other != lane() && (lanes.present >> other & 1)) {
      value = combine(value, bits_as<T>(lanes.values[other]));
    }
  }
  return value;
}

// The sum, rounded towards `direction`, which is an infinity.
inline double add_towards(double left, double right, double direction) {
  const double sum = left + right;
  const double taken = sum - left;
  const double lost = (left - (sum - taken)) + (right - taken);
  return lost * direction > 0 ? std::nextafter(sum, direction) : sum;
}

template <typename Lane, typename Pick>
unsigned by_halves(unsigned left, unsigned right, Pick pick) {
  const auto half = [&](int shift) {
    return unsigned{std::uint16_t(pick(Lane(left >> shift), Lane(right >> shift)))} << shift;
  };
  return half(0) | half(16);
}

}  // namespace cpu

// As with CUDA's own overloads, std::min and std::max win where they are visible too.
template <typename A, typename B>
constexpr std::common_type_t<A, B> min(A one, B other) {
  return other < one || one != one ? other : one;
}
template <typename A, typename B>
constexpr std::common_type_t<A, B> max(A one, B other) {
  return other > one || one != one ? other : one;
}

[[gnu::no_sanitize_thread]] inline void __syncthreads(int line = __builtin_LINE()) {
  if (cpu::on_barrier != nullptr) cpu::on_barrier(line);
  cpu::block_barrier();
}
inline int __syncthreads_count(int predicate) { return cpu::block_barrier(predicate).yes; }
inline int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) > 0; }
inline int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }
inline void __syncwarp(unsigned mask = ~0U) { cpu::warp_barrier(mask); }
inline void __threadfence() { cpu::fence(); }
inline void __threadfence_system() { cpu::fence(); }
inline void __threadfence_block() {}
inline void __nanosleep(unsigned) { cpu::yield(); }
inline long long clock64() { return cpu::nanoseconds(); }
inline void cudaGridDependencySynchronize() {}
inline void cudaTriggerProgrammaticLaunchCompletion() {}
[[noreturn]] inline void __trap() { cpu::fail("it trapped"); }

template <typename T>
T __shfl_sync(unsigned mask, T value, unsigned source, unsigned width = cpu::kWarp) {
  return cpu::shuffle(mask, value, cpu::lane() / width * width + source % width, width);
}
template <typename T>
T __shfl_down_sync(unsigned mask, T value, unsigned distance, unsigned width = cpu::kWarp) {
  return cpu::shuffle(mask, value, cpu::lane() + distance, width);
}
template <typename T>
T __shfl_up_sync(unsigned mask, T value, unsigned distance, unsigned width = cpu::kWarp) {
  return cpu::shuffle(mask, value, cpu::lane() - distance, width);
}
template <typename T>
T __shfl_xor_sync(unsigned mask, T value, int bits, unsigned width = cpu::kWarp) {
  return cpu::shuffle(mask, value, cpu::lane() ^ bits, width);
}
inline unsigned __activemask() { return cpu::warp_barrier(cpu::kWhoeverComes).present; }
inline unsigned __ballot_sync(unsigned mask, int predicate) {
  return cpu::across_lanes(mask, unsigned{predicate != 0} << cpu::lane(), std::bit_or<>());
}
inline int __any_sync(unsigned mask, int predicate) { return __ballot_sync(mask, predicate) != 0; }
inline int __all_sync(unsigned mask, int predicate) { return !__any_sync(mask, !predicate); }
template <typename T>
T __reduce_add_sync(unsigned mask, T value) {
  return cpu::across_lanes(mask, unsigned(value), std::plus<>());
}
template <typename T>
T __reduce_min_sync(unsigned mask, T value) {
  return cpu::across_lanes(mask, value, min<T, T>);
}
template <typename T>
T __reduce_max_sync(unsigned mask, T value) {
  return cpu::across_lanes(mask, value, max<T, T>);
}

template <typename T>
T __ldg(const T* address) {
  return *address;
}
template <typename T>
T __ldcg(const T* address) {
  return *address;
}
template <typename T>
T __ldcs(const T* address) {
  return *address;
}
inline std::size_t __cvta_generic_to_shared(const void*) {
  cpu::unsupported("it uses an address in the shared window");
}

#define __builtin_assume(holds) \
  ((holds) ? void() : cpu::fail("what it told the compiler to assume is false"))
inline unsigned __umulhi(unsigned left, unsigned right) {
  return std::uint64_t{left} * right >> 32;
}
inline std::uint64_t __umul64hi(std::uint64_t left, std::uint64_t right) {
  return static_cast<unsigned __int128>(left) * right >> 64;
}
inline int __ffs(int bits) { return __builtin_ffs(bits); }
inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __clz(unsigned bits) { return bits == 0 ? 32 : __builtin_clz(bits); }
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return (std::uint64_t{high} << 32 | low) >> shift % 32;
}
template <typename T>
T __dp4a(T left, T right, T sum) {
  using Byte = std::conditional_t<std::is_signed_v<T>, std::int8_t, std::uint8_t>;
  for (int shift = 0; shift < 32; shift += 8) sum += Byte(left >> shift) * Byte(right >> shift);
  return sum;
}
inline unsigned __vmins2(unsigned a, unsigned b) {
  return cpu::by_halves<std::int16_t>(a, b, min<int, int>);
}
inline unsigned __vmaxs2(unsigned a, unsigned b) {
  return cpu::by_halves<std::int16_t>(a, b, max<int, int>);
}
inline unsigned __vminu2(unsigned a, unsigned b) {
  return cpu::by_halves<std::uint16_t>(a, b, min<int, int>);
}
inline unsigned __vmaxu2(unsigned a, unsigned b) {
  return cpu::by_halves<std::uint16_t>(a, b, max<int, int>);
}

inline unsigned __float_as_uint(float value) { return cpu::bits_as<unsigned>(value); }
inline float __uint_as_float(unsigned bits) { return cpu::bits_as<float>(bits); }
inline int __float_as_int(float value) { return cpu::bits_as<int>(value); }
inline long long __double_as_longlong(double value) { return cpu::bits_as<long long>(value); }
inline float __fadd_rn(float left, float right) { return left + right; }
inline float __fdividef(float left, float right) { return left / right; }
// The C library may declare these names too.
#define __expf expf
#define __logf logf
#define rsqrtf(value) (1 / sqrtf(value))
inline float __fmul_rn(float left, float right) { return left * right; }
inline float __fmaf_rn(float left, float right, float sum) { return std::fma(left, right, sum); }
inline int __mul24(int left, int right) { return left * right; }
inline unsigned __umul24(unsigned left, unsigned right) { return left * right; }
inline float __int_as_float(int bits) { return cpu::bits_as<float>(bits); }
inline double __longlong_as_double(long long bits) { return cpu::bits_as<double>(bits); }
inline int __double2hiint(double value) { return __double_as_longlong(value) >> 32; }
inline int __double2loint(double value) { return cpu::bits_as<int>(value); }
inline double __hiloint2double(unsigned high, unsigned low) {
  return cpu::bits_as<double>(std::uint64_t{high} << 32 | low);
}
inline long long __double2ll_rn(double value) { return std::llrint(value); }
inline double __dmul_rn(double left, double right) { return left * right; }
inline double __dadd_rn(double left, double right) { return left + right; }
inline double __dadd_rd(double left, double right) {
  return cpu::add_towards(left, right, -INFINITY);
}
inline double __dadd_ru(double left, double right) {
  return cpu::add_towards(left, right, INFINITY);
}
