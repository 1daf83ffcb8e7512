// The greatest element, or the least, and the first index at which it stands.
#include <cuda_runtime.h>

#include <algorithm>
#include <climits>
#include <cmath>

using Index = int;

constexpr bool kGreatest = true;
constexpr float kIdentity = kGreatest ? -INFINITY : INFINITY;
constexpr int kThreads = 256;
constexpr int kMaxBlocks = 1024;

struct Pair {
  float value;
  Index index;
};

__device__ bool beats(float one, float other) { return kGreatest ? one > other : one < other; }

__device__ Pair better(Pair one, Pair other) {
  if (one.value == other.value) return one.index < other.index ? one : other;
  return beats(one.value, other.value) ? one : other;
}

__device__ Pair of_block(Pair own) {
  __shared__ Pair shared[kThreads];
  const unsigned thread = threadIdx.x;
  shared[thread] = own;
  for (unsigned stride = kThreads / 2; stride > 0; stride /= 2) {
    __syncthreads();
    if (thread < stride) shared[thread] = better(shared[thread], shared[thread + stride]);
  }
  return thread == 0 ? shared[0] : own;
}

__global__ void search(const float* input, Pair* partials, int n) {
  Pair best{kIdentity, 0};
  for (int i = blockIdx.x * kThreads + threadIdx.x; i < n; i += gridDim.x * kThreads) {
    if (beats(input[i], best.value)) best = {input[i], Index(i)};
  }
  best = of_block(best);
  if (threadIdx.x == 0) partials[blockIdx.x] = best;
}

__global__ void finish(const Pair* partials, int count, float* output, int* index) {
  Pair best{kIdentity, 0};
  for (int i = threadIdx.x; i < count; i += kThreads) best = better(best, partials[i]);
  best = of_block(best);
  if (threadIdx.x != 0) return;
  *output = best.value;
  *index = int(best.index);
}

extern "C" void solve(const float* input, float* output, int* index, int N) {
  static Pair* partials = nullptr;
  if (partials == nullptr) cudaMalloc(&partials, kMaxBlocks * sizeof(Pair));
  const int blocks = std::min((N + kThreads - 1) / kThreads, kMaxBlocks);
  search<<<blocks, kThreads>>>(input, partials, N);
  finish<<<1, kThreads>>>(partials, blocks, output, index);
}
