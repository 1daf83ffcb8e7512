// A sum as exercise sites ask for it. Try: ./reproduce bench example/bench/sum.cu
#include <cuda_runtime.h>

#include <algorithm>

__global__ void add_up(const float* input, float* output, int n) {
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    sum += input[i];
  }
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(~0U, sum, offset);
  if (threadIdx.x % 32 == 0) atomicAdd(output, sum);
}

extern "C" void solve(const float* input, float* output, int N) {
  add_up<<<std::min((N + 255) / 256, 1024), 256>>>(input, output, N);
  cudaDeviceSynchronize();
}
