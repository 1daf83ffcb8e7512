// The sum of each segment, with a warp for each segment.
#include <cuda_runtime.h>

constexpr int kWarps = 8;

__global__ void segment_sums(const float* input, const int* offsets, float* output, int segments) {
  const int segment = blockIdx.x * kWarps + threadIdx.x / 32;
  const int lane = threadIdx.x % 32;
  if (segment >= segments) return;
  const int begin = offsets[segment];
  const int end = offsets[segment + 1];
  float sum = 0;
  for (int i = begin + lane; i < end; i += 32) sum += input[i];
  for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(~0U, sum, offset);
  if (lane == 0) output[segment] = sum;
}

extern "C" void solve(const float* input, const int* offsets, float* output, int, int segments) {
  segment_sums<<<(segments + kWarps - 1) / kWarps, 32 * kWarps>>>(input, offsets, output, segments);
}
