// The greatest element, or the least, in two launches.
#include <cuda_runtime.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

constexpr bool kGreatest = true;
constexpr float kIdentity = kGreatest ? -INFINITY : INFINITY;
constexpr int kThreads = 256;
constexpr int kMaxBlocks = 1024;

__device__ float better(float one, float other) {
  return kGreatest ? fmaxf(one, other) : fminf(one, other);
}

__device__ float of_warp(float value) {
  for (int offset = 16; offset > 0; offset /= 2) {
    value = better(value, __shfl_down_sync(~0U, value, offset));
  }
  return value;
}

__global__ void block_extremes(const float* input, float* output, int n) {
  __shared__ float warps[kThreads / 32];
  float best = kIdentity;
  for (int i = blockIdx.x * kThreads + threadIdx.x; i < n; i += gridDim.x * kThreads) {
    best = better(best, input[i]);
  }
  best = of_warp(best);
  if (threadIdx.x % 32 == 0) warps[threadIdx.x / 32] = best;
  __syncthreads();
  if (threadIdx.x >= 32) return;
  best = of_warp(threadIdx.x < kThreads / 32 ? warps[threadIdx.x] : kIdentity);
  if (threadIdx.x == 0) output[blockIdx.x] = best;
}

extern "C" void solve(const float* input, float* output, int N) {
  static float* partials = nullptr;
  if (partials == nullptr) cudaMalloc(&partials, kMaxBlocks * sizeof(float));
  const int blocks = std::min((N + kThreads - 1) / kThreads, kMaxBlocks);
  block_extremes<<<blocks, kThreads>>>(input, partials, N);
  block_extremes<<<1, kThreads>>>(partials, output, blocks);
}
