#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <vector>

#include "harness/dispatch.cuh"
#include "harness/reference.hpp"

namespace lab {
namespace {

constexpr std::size_t kMostThreads = 65536;

struct Share {
  long long integer;
  double high;
  double low;  // what rounding took from `high`
  double magnitude;
};

// Every thread walks its own elements in order. The host joins the threads.
template <typename T>
__global__ void reference_shares(const T* input, const T* factors, Op op, std::size_t n,
                                 std::size_t threads, Share* shares) {
  const std::size_t thread = blockIdx.x * blockDim.x + threadIdx.x;
  if (thread >= threads) return;
  Share share{};
#pragma unroll 4
  for (std::size_t index = thread; index < n; index += threads) {
    if constexpr (std::is_integral_v<T>) {
      long long value = input[index];
      if (factors != nullptr) value = static_cast<unsigned long long>(value) * factors[index];
      const bool better = op == Op::min ? value < share.integer : value > share.integer;
      if (op == Op::sum) {
        share.integer = static_cast<unsigned long long>(share.integer) + value;
      } else if (better || index == thread) {
        share.integer = value;
      }
    } else {
      double value = static_cast<double>(input[index]);
      if (factors != nullptr) value = __dmul_rn(value, static_cast<double>(factors[index]));
      if (index == thread) {
        share.high = value;
      } else if (op == Op::sum) {
        const double sum = share.high + value;
        const double taken = sum - share.high;
        share.low += (share.high - (sum - taken)) + (value - taken);
        share.high = sum;
      } else {
        share.high = op == Op::min ? fmin(share.high, value) : fmax(share.high, value);
      }
      share.magnitude += fabs(value);
    }
  }
  shares[thread] = share;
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

Reference join(const std::vector<Share>& shares, Op op) {
  long long integer = op == Op::sum ? 0 : shares[0].integer;
  long double real = op == Op::sum ? -0.0L : shares[0].high;
  long double magnitude = 0;
  long double lost = 0;
  for (const Share& share : shares) {
    magnitude += share.magnitude;
    if (op == Op::sum) {
      integer = static_cast<unsigned long long>(integer) + share.integer;
      const long double sum = real + share.high;
      const long double taken = sum - real;
      lost += (real - (sum - taken)) + (share.high - taken) + share.low;
      real = sum;
    } else {
      integer = op == Op::min ? std::min(integer, share.integer) : std::max(integer, share.integer);
      real = op == Op::min ? fminl(real, share.high) : fmaxl(real, share.high);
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
  static const Memory memory = allocate(kMostThreads * sizeof(Share));
  Reference reference;
  AllTypes::dispatch(dtype, [&](auto type) {
    using T = typename decltype(type)::type;
    if (n == 0) {
      reference = of_nothing<T>(op);
      return;
    }
    std::vector<Share> shares(std::min(divide_up(n, 64), kMostThreads));
    reference_shares<<<divide_up(shares.size(), 128), 128, 0, stream>>>(
        static_cast<const T*>(input), static_cast<const T*>(factors), op, n, shares.size(),
        static_cast<Share*>(memory.get()));
    check(cudaGetLastError());
    check(cudaMemcpy(shares.data(), memory.get(), shares.size() * sizeof(Share),
                     cudaMemcpyDeviceToHost));
    reference = join(shares, op);
  });
  return reference;
}

}  // namespace lab
