#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#include "harness/dispatch.cuh"
#include "harness/verify/reference.hpp"

namespace lab {
namespace {

constexpr unsigned kReferenceThreads = 256;
constexpr std::size_t kMaxBlocks = 1024;
constexpr int kAtOnce = 16;  // loads of one thread

struct Partial {
  long long integer;
  double high;
  double low;  // what rounding took from `high`
  double magnitude;
};

template <bool Integers>
__device__ Partial neutral(Op op) {
  if (op == Op::sum) return {0, -0.0, 0, 0};
  if (Integers) return {op == Op::min ? LLONG_MAX : LLONG_MIN, 0, 0, 0};
  return {0, NAN, 0, 0};  // fmin and fmax pass over it
}

template <bool Integers>
__device__ void add_to(Partial& partial, const Partial& more, Op op) {
  if constexpr (Integers) {
    partial.integer = op == Op::sum
                          ? static_cast<unsigned long long>(partial.integer) + more.integer
                      : op == Op::min ? min(partial.integer, more.integer)
                                      : max(partial.integer, more.integer);
  } else if (op == Op::sum) {
    const double sum = partial.high + more.high;
    const double taken = sum - partial.high;
    partial.low += (partial.high - (sum - taken)) + (more.high - taken) + more.low;
    partial.high = sum;
  } else {
    partial.high = op == Op::min ? fmin(partial.high, more.high) : fmax(partial.high, more.high);
  }
  if constexpr (!Integers) partial.magnitude += more.magnitude;
}

template <typename T>
__device__ Partial term(T element, const T* factor) {
  if constexpr (std::is_integral_v<T>) {
    const auto value = static_cast<unsigned long long>(element);
    return {static_cast<long long>(factor != nullptr ? value * *factor : value), 0, 0, 0};
  } else {
    auto value = static_cast<double>(element);
    if (factor != nullptr) value = __dmul_rn(value, static_cast<double>(*factor));
    return {0, value, -0.0, fabs(value)};
  }
}

// Every thread walks its own elements in order. A tree joins a block, and the host the blocks.
template <typename T>
__global__ void reference_partials(const T* input, const T* factors, Op op, std::size_t n,
                                   Partial* partials) {
  constexpr bool kIntegers = std::is_integral_v<T>;
  const std::size_t threads = std::size_t{gridDim.x} * kReferenceThreads;
  std::size_t index = blockIdx.x * kReferenceThreads + threadIdx.x;
  Partial partial = neutral<kIntegers>(op);
  for (; factors == nullptr && index + (kAtOnce - 1) * threads < n; index += kAtOnce * threads) {
    T loaded[kAtOnce];
    for (int k = 0; k < kAtOnce; ++k) loaded[k] = input[index + k * threads];
    const auto add_all = [&](Op known) {
      for (const T element : loaded) add_to<kIntegers>(partial, term<T>(element, nullptr), known);
    };
    op == Op::sum ? add_all(Op::sum) : op == Op::min ? add_all(Op::min) : add_all(Op::max);
  }
#pragma unroll 1
  for (; index < n; index += threads) {
    add_to<kIntegers>(partial, term(input[index], factors != nullptr ? factors + index : nullptr),
                      op);
  }
  __shared__ Partial of_threads[kReferenceThreads];
#pragma unroll 1
  for (unsigned half = kReferenceThreads / 2; half > 0; half /= 2) {
    if (threadIdx.x >= half && threadIdx.x < 2 * half) of_threads[threadIdx.x] = partial;
    __syncthreads();
    if (threadIdx.x < half) add_to<kIntegers>(partial, of_threads[threadIdx.x + half], op);
  }
  if (threadIdx.x == 0) partials[blockIdx.x] = partial;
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
  static const Memory memory = allocate(kMaxBlocks * sizeof(Partial));
  Reference reference;
  AllTypes::dispatch(dtype, [&](auto type) {
    using T = typename decltype(type)::type;
    if (n == 0) {
      reference = of_nothing<T>(op);
      return;
    }
    std::vector<Partial> partials(std::min(divide_up(n, kReferenceThreads * kAtOnce), kMaxBlocks));
    reference_partials<<<partials.size(), kReferenceThreads, 0, stream>>>(
        static_cast<const T*>(input), static_cast<const T*>(factors), op, n,
        static_cast<Partial*>(memory.get()));
    check(cudaGetLastError());
    check(cudaMemcpy(partials.data(), memory.get(), partials.size() * sizeof(Partial),
                     cudaMemcpyDeviceToHost));
    reference = combine(partials, op);
  });
  return reference;
}

}  // namespace lab
