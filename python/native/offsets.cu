// The check of the segments' offsets. It runs before their reduction, so that the host can have its
// answer while the GPU reduces. It also leaves the offsets in the cache.
#include "enqueue.cuh"

namespace ops {
namespace {

constexpr unsigned kThreads = 256;
constexpr unsigned kOffsetsOfAThread = 8;

__global__ void __launch_bounds__(kThreads)
    check_offsets(SegmentOffsets offsets, std::size_t segments, std::size_t n, bool* are_bad) {
  const std::size_t first = std::size_t{blockIdx.x} * kThreads * kOffsetsOfAThread + threadIdx.x;
  bool is_bad = false;
#pragma unroll
  for (unsigned k = 0; k < kOffsetsOfAThread; ++k) {
    const std::size_t index = min(first + k * kThreads, segments);
    const std::size_t next = offsets[min(index + 1, segments)];
    is_bad |= (offsets[index] > next) | (next > n);
  }
  if (__syncthreads_or(is_bad) && threadIdx.x == 0) *are_bad = true;
}

}  // namespace

std::size_t segment_scratch_bytes(std::size_t n) {
  return (detail::tiles_of(n) + 1) * sizeof(SegmentTile);
}

cudaError_t enqueue_offsets_check(const SegmentCall& call, bool* are_bad) {
  const auto blocks = static_cast<unsigned>(call.segments / (kThreads * kOffsetsOfAThread) + 1);
  const cudaLaunchConfig_t config{blocks, kThreads, 0, call.stream, nullptr, 0};
  return cudaLaunchKernelEx(&config, check_offsets, call.offsets, call.segments, call.n, are_bad);
}

}  // namespace ops
