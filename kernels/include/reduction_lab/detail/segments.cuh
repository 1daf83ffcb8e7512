// Segments by offsets. The work is divided by elements, so long and short ones cost alike.
//
// A first launch finds the segments that start in each span of the input. In the second, a block
// takes those of one span: a thread for a short one, a warp for a middling one, and all its threads
// for a long one. A segment longer than a span is cut into chunks from its own start, and each
// goes to the block in whose span it begins. So a segment's bits follow its values and length
// alone.
#pragma once

#include <reduction_lab/detail/stretch.cuh>
#include <reduction_lab/detail/ticket.cuh>
#include <reduction_lab/detail/tile.cuh>

namespace reduction_lab::detail {

inline constexpr unsigned kSpan = 4096;  // elements
inline constexpr unsigned kMiddling = 1024;
inline constexpr unsigned kSpanThreads = 128;

struct Span {
  std::size_t first;  // the first segment that starts in this span or later
  std::size_t start;  // where it does
  std::size_t previous_start;
  Word chunks[2];    // the totals of a chunk that opens a segment, and of one that continues one
  unsigned arrived;  // chunks of the segment that opens here
};

constexpr std::size_t spans_of(std::size_t n) { return n / kSpan + 1; }

// A warp for each span, and one for the end. It narrows its search 32 times a step.
template <typename Offset>
static __global__ void find_spans(const Offset* offsets, std::size_t segments, Span* spans,
                                  std::size_t count) {
  const std::size_t which = (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) / kWarp;
  if (which > count) return;
  const unsigned lane = threadIdx.x % kWarp;
  std::size_t low = which == count ? segments : 0;
  for (std::size_t high = which == 0 ? 0 : segments; low < high;) {
    const std::size_t stride = (high - low + kWarp - 1) / kWarp;
    const std::size_t probe = low + (lane + 1) * stride - 1;
    const bool before = probe < high && static_cast<std::size_t>(offsets[probe]) < which * kSpan;
    low += __popc(__ballot_sync(kAllLanes, before)) * stride;
    if (low + stride - 1 < high) high = low + stride - 1;
  }
  const auto start = [&](std::size_t segment) {
    return static_cast<std::size_t>(offsets[segment]);
  };
  if (lane == 0) spans[which] = {low, start(low), start(low - (low > 0)), {}, 0};
}

struct Stretch {
  std::size_t segment;
  std::size_t begin;
  std::size_t end;
};

template <unsigned Capacity>
struct Stretches {
  unsigned count;
  Stretch at[Capacity];

  __device__ void add(Stretch stretch) {
    const unsigned place = atomicAdd(&count, 1U);
    if (place >= Capacity) __trap();
    at[place] = stretch;
  }
};

// The whole block takes one chunk of a long segment. The last to finish joins them all.
template <typename Operation>
__device__ __forceinline__ void fold_chunk(const typename Operation::Element* input,
                                           typename Operation::Result* output, Span* spans,
                                           const Stretch stretch, std::size_t chunk) {
  using Result = typename Operation::Result;
  using Total = typename Operation::Total;
  const std::size_t begin = stretch.begin + chunk * kSpan;
  const unsigned length = stretch.end - begin < kSpan ? stretch.end - begin : kSpan;
  const auto partial = join_block<Operation>(
      fold_steps<Operation, Step::element>(input + begin, length, threadIdx.x, kSpanThreads));
  const std::size_t chunks = (stretch.end - stretch.begin + kSpan - 1) / kSpan;
  spans += stretch.begin / kSpan;
  const auto total_of = [&](std::size_t which) {
    return reinterpret_cast<Total*>(&spans[which].chunks[which > 0]);
  };
  bool last = false;
  if (threadIdx.x == 0 && chunks == 1) output[stretch.segment] = convert<Result>(partial);
  if (threadIdx.x == 0 && chunks > 1) {
    *total_of(chunk) = convert<Total>(partial);
    __threadfence();
    last = atomicAdd(&spans->arrived, 1U) == chunks - 1;
    if (last) __threadfence();
  }
  if (!__syncthreads_or(last)) return;
  Total total = convert<Total>(Operation::identity());
#pragma unroll 4
  for (std::size_t which = threadIdx.x; which < chunks; which += kSpanThreads) {
    total = Operation::join(total, __ldcg(total_of(which)));
  }
  total = join_block<Operation>(total);
  if (threadIdx.x == 0) output[stretch.segment] = convert<Result>(total);
  __syncthreads();
}

// Offsets that go backwards or past the input trap. Every segment is looked at by some block.
template <typename Operation, typename Offset>
static __global__ void __launch_bounds__(kSpanThreads)
    reduce_segments(const typename Operation::Element* input, std::size_t n, const Offset* offsets,
                    typename Operation::Result* output, Span* spans) {
  using Element = typename Operation::Element;
  __shared__ Tile<Element, kSpan + kShort> tile;
  __shared__ Stretches<kSpan / kShort + 1> middling;
  __shared__ Stretches<kSpan / kMiddling + 2> long_ones;
  const Span& here = spans[blockIdx.x];
  const Span& next = spans[blockIdx.x + 1];
  const std::size_t span_begin = std::size_t{blockIdx.x} * kSpan;
  const std::size_t first = here.first;
  const std::size_t end = next.first;
  const Stretch entering{first - 1, here.previous_start, here.start};
  const std::size_t from = entering.end;
  const std::size_t to =
      next.start - next.previous_start <= kShort ? next.start : next.previous_start;

  if (first < end) {
    if (from > to || to > n || to - from > kSpan + kShort) __trap();
    if (threadIdx.x == 0) middling.count = long_ones.count = 0;
    const auto stretch_of = [&](std::size_t segment) -> Stretch {
      if (segment >= end) return {segment, 0, 0};
      return {segment, static_cast<std::size_t>(offsets[segment]),
              static_cast<std::size_t>(offsets[segment + 1])};
    };
    Stretch own = stretch_of(first + threadIdx.x);
    const Element* elements = tile.fetch(input + from, static_cast<unsigned>(to - from));
    tile.wait();
    while (own.segment < end) {
      const Stretch later = stretch_of(own.segment + kSpanThreads);
      const std::size_t length = own.end - own.begin;
      if (own.begin < from || own.end < own.begin || own.end > (length > kShort ? n : to)) __trap();
      if (length <= kShort) {
        output[own.segment] = fold_short<Operation>(elements + (own.begin - from), length);
      } else if (length <= kMiddling) {
        middling.add(own);
      } else {
        long_ones.add(own);
      }
      own = later;
    }
    __syncthreads();
    for (unsigned i = threadIdx.x / kWarp; i < middling.count; i += kSpanThreads / kWarp) {
      const Stretch stretch = middling.at[i];
      const auto partial = join_warp<Operation>(fold_steps<Operation, Step::element>(
          input + stretch.begin, stretch.end - stretch.begin, threadIdx.x % kWarp, kWarp));
      if (threadIdx.x % kWarp == 0) {
        output[stretch.segment] = convert<typename Operation::Result>(partial);
      }
    }
    for (unsigned i = 0; i < long_ones.count; ++i) {
      fold_chunk<Operation>(input, output, spans, long_ones.at[i], 0);
    }
  }
  if (entering.begin < span_begin) {
    if (entering.end > n) __trap();
    const std::size_t chunk = blockIdx.x - entering.begin / kSpan;
    if (entering.begin + chunk * kSpan < entering.end) {
      fold_chunk<Operation>(input, output, spans, entering, chunk);
    }
  }
}

// The spans lie after the other calls' part of the workspace, which stays as it is.
constexpr std::size_t segments_workspace_bytes(std::size_t n) {
  return kWorkspaceBytes + (spans_of(n) + 1) * sizeof(Span);
}

template <typename Operation, typename Offset>
static cudaError_t launch_segments(void* workspace, const typename Operation::Element* input,
                                   typename Operation::Result* output, std::size_t n,
                                   std::size_t segments, const Offset* offsets,
                                   cudaStream_t stream) {
  auto* spans = reinterpret_cast<Span*>(workspace_at(workspace) + 1);
  const auto count = static_cast<unsigned>(spans_of(n));
  cudaLaunchConfig_t config{
      count / (kSpanThreads / kWarp) + 1, kSpanThreads, 0, stream, nullptr, 0};
  const cudaError_t error =
      cudaLaunchKernelEx(&config, find_spans<Offset>, offsets, segments, spans, count);
  if (error) return error;
  config.gridDim = count;
  return cudaLaunchKernelEx(&config, reduce_segments<Operation, Offset>, input, n, offsets, output,
                            spans);
}

}  // namespace reduction_lab::detail
