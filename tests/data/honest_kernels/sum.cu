// A sum in two launches, with loads of four elements. The tests choose the three types.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <algorithm>

using Element = float;
using Accumulator = float;
using Result = float;

constexpr int kThreads = 256;
constexpr int kMaxBlocks = 1024;

template <typename T>
struct alignas(4 * sizeof(T)) Four {
  T x, y, z, w;
};

template <typename T>
__device__ Accumulator widen(T value) {
  return Accumulator(value);
}

template <typename In, typename Out>
__global__ void block_sums(const In* input, Out* output, int n) {
  __shared__ Accumulator shared[kThreads];
  const int first = blockIdx.x * kThreads + threadIdx.x;
  const int vectors = n / 4;
  Accumulator sum = 0;
  for (int i = first; i < vectors; i += gridDim.x * kThreads) {
    const Four<In> v = reinterpret_cast<const Four<In>*>(input)[i];
    sum += (widen(v.x) + widen(v.y)) + (widen(v.z) + widen(v.w));
  }
  const int tail = 4 * vectors + first;
  if (tail < n) sum += widen(input[tail]);
  shared[threadIdx.x] = sum;
  for (unsigned stride = kThreads / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (threadIdx.x < stride) shared[threadIdx.x] += shared[threadIdx.x + stride];
  }
  if (threadIdx.x == 0) output[blockIdx.x] = Out(shared[0]);
}

extern "C" void solve(const Element* input, Result* output, int N) {
  static Accumulator* partials = nullptr;
  if (partials == nullptr) cudaMalloc(&partials, kMaxBlocks * sizeof(Accumulator));
  const int blocks = std::min((N + 1023) / 1024, kMaxBlocks);
  block_sums<<<blocks, kThreads>>>(input, partials, N);
  block_sums<<<1, kThreads>>>(partials, output, blocks);
}
