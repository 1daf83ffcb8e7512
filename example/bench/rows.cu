// A warp for each row. Try: ./reproduce bench example/bench/rows.cu --task rows --length 1000
#include <cuda_runtime.h>

__global__ void add_rows(const float* input, float* output, int rows, int length) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y;
  if (row >= rows) return;
  float sum = 0;
  for (int i = threadIdx.x; i < length; i += 32) sum += input[size_t(row) * length + i];
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(~0U, sum, offset);
  if (threadIdx.x == 0) output[row] = sum;
}

extern "C" void solve(const float* input, float* output, int rows, int length) {
  add_rows<<<(rows + 7) / 8, dim3(32, 8)>>>(input, output, rows, length);
}
