// The sum of each row, with a warp for each row.
#include <cuda_runtime.h>

constexpr int kWarps = 8;

__global__ void row_sums(const float* input, float* output, int rows, int length) {
  const int row = blockIdx.x * kWarps + threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  if (row >= rows) return;
  const float* start = input + static_cast<long long>(row) * length;
  float sum = 0;
  for (int i = lane; i < length; i += 32) sum += start[i];
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(~0U, sum, offset);
  if (lane == 0) output[row] = sum;
}

extern "C" void solve(const float* input, float* output, int rows, int length) {
  const int blocks = (rows + kWarps - 1) / kWarps;
  if (blocks > 0) row_sums<<<blocks, 32 * kWarps>>>(input, output, rows, length);
}
