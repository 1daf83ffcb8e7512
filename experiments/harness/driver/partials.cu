#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "harness/dispatch.cuh"
#include "harness/driver/partials.hpp"

namespace lab {
namespace {

constexpr unsigned kThreads = 1024;
constexpr std::size_t kElementsPerBlock = 8 * kThreads;

template <typename T>
using Wide = std::conditional_t<std::is_integral_v<T>, long long,
                                std::conditional_t<std::is_same_v<T, double>, double, float>>;

template <typename T>
Wide<T> identity_of(Op op) {
  if (op == Op::sum) return 0;
  if constexpr (std::is_integral_v<T>) {
    return op == Op::min ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
  } else {
    return op == Op::min ? INFINITY : -INFINITY;
  }
}

template <typename T>
__device__ T combine(Op op, T one, T other) {
  if (op != Op::sum) return (other < one) == (op == Op::min) ? other : one;
  if constexpr (std::is_integral_v<T>) {
    return static_cast<unsigned long long>(one) + other;
  } else {
    return one + other;
  }
}

template <typename T>
__device__ T warp_reduce(Op op, T value) {
  for (int offset = 16; offset > 0; offset /= 2) {
    value = combine(op, value, __shfl_down_sync(~0U, value, offset));
  }
  return value;
}

template <typename In, typename Out, typename Accumulator>
__global__ void combine_kernel(const In* input, std::size_t count, Op op, Accumulator value,
                               Out* output) {
  __shared__ Accumulator warps[kThreads / 32];
  for (std::size_t i = blockIdx.x * kThreads + threadIdx.x; i < count; i += gridDim.x * kThreads) {
    value = combine(op, value, static_cast<Accumulator>(input[i]));
  }
  value = warp_reduce(op, value);
  if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  value = warp_reduce(op, warps[threadIdx.x]);
  if (threadIdx.x == 0) output[blockIdx.x] = static_cast<Out>(value);
}

template <typename T>
__global__ void fill_kernel(T* array, std::size_t count, Wide<T> value) {
  const std::size_t index = std::size_t{blockIdx.x} * kThreads + threadIdx.x;
  if (index < count) array[index] = static_cast<T>(value);
}

// An unsigned 64-bit result is always a sum, and so has the same bits as a signed one.
template <typename Visit>
void with_type(Dtype dtype, Visit visit) {
  AllTypes::dispatch(dtype == Dtype::u64 ? Dtype::i64 : dtype, visit);
  check(cudaGetLastError());
}

}  // namespace

void fill_with_identity(void* array, std::size_t count, Dtype dtype, Op op, cudaStream_t stream) {
  with_type(dtype, [&](auto type) {
    using T = typename decltype(type)::type;
    fill_kernel<<<divide_up(count, kThreads), kThreads, 0, stream>>>(static_cast<T*>(array), count,
                                                                     identity_of<T>(op));
  });
}

void combine_partials(const void* partials, std::size_t count, Dtype dtype, Op op,
                      const Call& call) {
  with_type(dtype, [&](auto type) {
    using T = typename decltype(type)::type;
    const auto* input = static_cast<const T*>(partials);
    auto* between = static_cast<Wide<T>*>(call.workspace);
    auto* output = static_cast<T*>(call.output);
    const Wide<T> identity = identity_of<T>(op);
    const std::size_t blocks =
        std::min(divide_up(count, kElementsPerBlock), kCombiningBytes / sizeof(Wide<T>));
    if (blocks == 1) {
      combine_kernel<<<1, kThreads, 0, call.stream>>>(input, count, op, identity, output);
    } else {
      combine_kernel<<<blocks, kThreads, 0, call.stream>>>(input, count, op, identity, between);
      combine_kernel<<<1, kThreads, 0, call.stream>>>(between, blocks, op, identity, output);
    }
  });
}

}  // namespace lab
