// The check of the segments' offsets. It runs before their reduction, so that the host can have its
// answer while the GPU reduces. It also leaves the offsets in the cache.
#include "enqueue.cuh"

namespace ops {
namespace {

constexpr unsigned kThreads = 256;
constexpr unsigned kSegmentsOfAThread = 4;

// A negative offset converts to one that is past any input.
template <typename Offset>
__global__ void __launch_bounds__(kThreads)
    check_offsets(const Offset* offsets, std::size_t segments, std::size_t n, bool* are_bad) {
  const std::size_t first = (std::size_t{blockIdx.x} * kThreads + threadIdx.x) * kSegmentsOfAThread;
  std::size_t own[kSegmentsOfAThread + 1];
#pragma unroll
  for (unsigned k = 0; k <= kSegmentsOfAThread; ++k) own[k] = offsets[min(first + k, segments)];
  bool is_bad = own[kSegmentsOfAThread] > n;
#pragma unroll
  for (unsigned k = 0; k < kSegmentsOfAThread; ++k) is_bad |= own[k] > own[k + 1];
  if (__syncthreads_or(is_bad) && threadIdx.x == 0) *are_bad = true;
}

}  // namespace

std::size_t segment_scratch_bytes(std::size_t n) {
  return (detail::tiles_of(n) + 1) * sizeof(SegmentTile);
}

cudaError_t enqueue_offsets_check(const SegmentCall& call, bool* are_bad) {
  const auto blocks = static_cast<unsigned>(call.segments / (kThreads * kSegmentsOfAThread) + 1);
  const cudaLaunchConfig_t config{blocks, kThreads, 0, call.stream, nullptr, 0};
  return call.with_offsets([&](const auto* offsets) {
    using Offset = std::decay_t<decltype(*offsets)>;
    return cudaLaunchKernelEx(&config, check_offsets<Offset>, offsets, call.segments, call.n,
                              are_bad);
  });
}

}  // namespace ops
