// A dot product with one atomic for each warp.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <algorithm>

constexpr int kThreads = 256;

__global__ void add_products(const float* left, const float* right, float* output, int n) {
  float sum = 0;
  for (int i = blockIdx.x * kThreads + threadIdx.x; i < n; i += gridDim.x * kThreads) {
    sum += left[i] * right[i];
  }
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(~0U, sum, offset);
  if (threadIdx.x % 32 == 0) atomicAdd(output, sum);
}

extern "C" void solve(const float* left, const float* right, float* output, int N) {
  const int blocks = std::min((N + kThreads - 1) / kThreads, 1024);
  add_products<<<blocks, kThreads>>>(left, right, output, N);
}
