#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#include "harness/dispatch.cuh"
#include "harness/verify/reference.hpp"

namespace lab {
namespace {

constexpr std::size_t kMaxThreads = 65536;

struct Partial {
  long long integer;
  double high;
  double low;  // what rounding took from `high`
  double magnitude;
};

// Every thread walks its own elements in order. The host combines the threads.
template <typename T>
__global__ void reference_partials(const T* input, const T* factors, Op op, std::size_t n,
                                   std::size_t threads, Partial* partials) {
  const std::size_t thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread >= threads) return;
  Partial partial{};
#pragma unroll 16
  for (std::size_t index = thread; index < n; index += threads) {
    if constexpr (std::is_integral_v<T>) {
      long long value = input[index];
      if (factors != nullptr) value = static_cast<unsigned long long>(value) * factors[index];
      const bool better = op == Op::min ? value < partial.integer : value > partial.integer;
      if (op == Op::sum) {
        partial.integer = static_cast<unsigned long long>(partial.integer) + value;
      } else if (better || index == thread) {
        partial.integer = value;
      }
    } else {
      double value = static_cast<double>(input[index]);
      if (factors != nullptr) value = __dmul_rn(value, static_cast<double>(factors[index]));
      if (index == thread) {
        partial.high = value;
      } else if (op == Op::sum) {
        const double sum = partial.high + value;
        const double taken = sum - partial.high;
        partial.low += (partial.high - (sum - taken)) + (value - taken);
        partial.high = sum;
      } else {
        partial.high = op == Op::min ? fmin(partial.high, value) : fmax(partial.high, value);
      }
      partial.magnitude += fabs(value);
    }
  }
  partials[thread] = partial;
}

template <typename T>
Reference of_nothing(Op op) {
  if (op == Op::sum) return {};
  if constexpr (std::is_integral_v<T>) {
    using Limits = std::numeric_limits<T>;
    return {static_cast<std::uint64_t>(op == Op::min ? Limits::max() : Limits::min())};
  }
  return {0, op == Op::min ? HUGE_VALL : -HUGE_VALL};
}

Reference combine(const std::vector<Partial>& partials, Op op) {
  long long integer = op == Op::sum ? 0 : partials[0].integer;
  long double real = op == Op::sum ? -0.0L : partials[0].high;
  long double magnitude = 0;
  long double lost = 0;
  for (const Partial& partial : partials) {
    magnitude += partial.magnitude;
    if (op == Op::sum) {
      integer = static_cast<unsigned long long>(integer) + partial.integer;
      const long double sum = real + partial.high;
      const long double taken = sum - real;
      lost += (real - (sum - taken)) + (partial.high - taken) + partial.low;
      real = sum;
    } else {
      integer =
          op == Op::min ? std::min(integer, partial.integer) : std::max(integer, partial.integer);
      real = op == Op::min ? fminl(real, partial.high) : fmaxl(real, partial.high);
    }
  }
  if (std::isfinite(real) && lost != 0) real += lost;
  return {static_cast<std::uint64_t>(integer), real, magnitude};
}

}  // namespace

long double decode(Dtype dtype, std::uint64_t bits) {
  long double decoded = bits;
  AllTypes::dispatch(dtype, [&](auto type) {
    typename decltype(type)::type value;
    std::memcpy(static_cast<void*>(&value), &bits, sizeof(value));
    if constexpr (sizeof(value) == 2) {
      decoded = static_cast<float>(value);
    } else {
      decoded = value;
    }
  });
  return decoded;
}

long double round_to(Dtype dtype, long double value) {
  const auto single = static_cast<float>(value);
  return dtype == Dtype::f16 ? __half2float(__float2half(single))
                             : __bfloat162float(__float2bfloat16(single));
}

Reference compute_reference(const void* input, Op op, Dtype dtype, std::size_t n,
                            cudaStream_t stream, const void* factors) {
  static const Memory memory = allocate(kMaxThreads * sizeof(Partial));
  Reference reference;
  AllTypes::dispatch(dtype, [&](auto type) {
    using T = typename decltype(type)::type;
    if (n == 0) {
      reference = of_nothing<T>(op);
      return;
    }
    std::vector<Partial> partials(std::min(divide_up(n, 256), kMaxThreads));
    reference_partials<<<divide_up(partials.size(), 128), 128, 0, stream>>>(
        static_cast<const T*>(input), static_cast<const T*>(factors), op, n, partials.size(),
        static_cast<Partial*>(memory.get()));
    check(cudaGetLastError());
    check(cudaMemcpy(partials.data(), memory.get(), partials.size() * sizeof(Partial),
                     cudaMemcpyDeviceToHost));
    reference = combine(partials, op);
  });
  return reference;
}

}  // namespace lab
