// Segments by offsets. The work is divided by elements, so long and short ones cost alike.
//
// A first launch finds the segments that start in each tile of the input. In the second, a block
// takes those of one tile: a thread for a short one, a warp for a medium one, and all its threads
// for a long one. A segment longer than a tile is cut into chunks from its own start, and each
// goes to the block in whose tile it begins. So a segment's bits follow its values and length
// alone.
#pragma once

#include <reduction_lab/detail/block/tile.cuh>
#include <reduction_lab/detail/grid/ticket.cuh>
#include <reduction_lab/detail/outputs.cuh>
#include <reduction_lab/detail/thread/segment.cuh>

namespace reduction_lab::detail {

inline constexpr unsigned kTileLength = 4096;  // elements
inline constexpr unsigned kMaxWarpSegment = 2048;
inline constexpr unsigned kTileThreads = 128;

// On Hopper, a launch bound of twelve blocks keeps a thread to 40 registers. Occupancy is then
// limited only by shared memory. Larger types need more registers, so they get 0, which is no
// bound.
#if __CUDA_ARCH__ == 900
inline constexpr unsigned kSmallTilesPerSm = 12;
#else
inline constexpr unsigned kSmallTilesPerSm = 0;
#endif
template <typename Reducer>
inline constexpr unsigned kTilesPerSm =
    sizeof(AccumulatorOf<Reducer>) <= 4 && sizeof(InputOf<Reducer>) <= 4 ? kSmallTilesPerSm : 0;

// `WordCount` is the size of a WideAccumulator, in words of 64 bits.
template <unsigned WordCount>
struct TileState {
  std::size_t first;  // the first segment that starts in this tile or later
  std::size_t start;  // where it does
  std::size_t previous_start;
  std::uint64_t chunks[2][WordCount];  // the totals of a chunk that opens a segment, and of one
                                       // that continues one
  unsigned arrived;                    // chunks of the segment that opens here
};

template <typename Reducer>
using TileStateOf = TileState<kWords<WideOf<Reducer>>>;

constexpr std::size_t tiles_of(std::size_t n) { return n / kTileLength + 1; }

// A warp for each tile, and one for the end. It narrows its search 32 times a step.
template <typename Offset, unsigned WordCount>
static __global__ void find_tiles(const Offset* offsets, std::size_t segments,
                                  TileState<WordCount>* tiles, std::size_t count) {
  const std::size_t which = (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) / kWarp;
  if (which > count) return;
  const unsigned lane = threadIdx.x % kWarp;
  std::size_t low = which == count ? segments : 0;
  for (std::size_t high = which == 0 ? 0 : segments; low < high;) {
    const std::size_t stride = (high - low + kWarp - 1) / kWarp;
    const std::size_t probe = low + (lane + 1) * stride - 1;
    const bool before =
        probe < high && static_cast<std::size_t>(offsets[probe]) < which * kTileLength;
    low += __popc(__ballot_sync(kAllLanes, before)) * stride;
    if (low + stride - 1 < high) high = low + stride - 1;
  }
  const auto start = [&](std::size_t segment) {
    return static_cast<std::size_t>(offsets[segment]);
  };
  if (lane == 0) tiles[which] = {low, start(low), start(low - (low > 0)), {}, 0};
}

struct Segment {
  std::size_t index;
  std::size_t begin;
  std::size_t end;
};

// What a block does if its offsets go backwards or past the input. If it skips them, the results
// mean nothing, but it touches no other memory than good offsets could.
enum class BadOffsets { trap, skip };

template <BadOffsets OnBad>
__device__ __forceinline__ bool refuses(bool are_bad) {
  if (OnBad == BadOffsets::trap && are_bad) __trap();
  return OnBad == BadOffsets::skip && are_bad;
}

// Only bad offsets can overfill it.
template <unsigned Capacity, BadOffsets OnBad>
struct SegmentList {
  unsigned count;
  Segment at[Capacity];

  __device__ void add(Segment segment) {
    const unsigned place = atomicAdd(&count, 1U);
    if (!refuses<OnBad>(place >= Capacity)) at[place] = segment;
  }
  __device__ unsigned size() const {
    return OnBad == BadOffsets::trap ? count : min(count, Capacity);
  }
};

template <typename Reducer, typename Outputs>
__device__ __forceinline__ void finish_segment(const Reducer& reducer, const Outputs& output,
                                               const Segment& segment, AccumulatorOf<Reducer> all) {
  __builtin_assume(segment.end - segment.begin > 0);
  output.store(segment.index, reducer.finalize(all, segment.end - segment.begin));
}

// The whole block takes one chunk of a long segment, which is at `start`. The last to finish
// combines them all.
template <typename Reducer, typename Outputs>
__device__ __forceinline__ void reduce_chunk(const Reducer& reducer, const InputOf<Reducer>* start,
                                             const Outputs& output, TileStateOf<Reducer>* tiles,
                                             const Segment segment, std::size_t chunk) {
  using WideAccumulator = WideOf<Reducer>;
  const std::size_t begin = segment.begin + chunk * kTileLength;
  const unsigned length = segment.end - begin < kTileLength ? segment.end - begin : kTileLength;
  const auto partial = detail::block_reduce(
      reducer, detail::reduce_elements<kStepsAtOnce<Step::element>, GenericLoad>(
                   reducer, start + chunk * kTileLength, chunk * kTileLength, length, threadIdx.x,
                   kTileThreads));
  const std::size_t chunks = (segment.end - segment.begin + kTileLength - 1) / kTileLength;
  tiles += segment.begin / kTileLength;
  const auto words_of = [&](std::size_t which) { return tiles[which].chunks[which > 0]; };
  bool last = false;
  if (threadIdx.x == 0 && chunks == 1) detail::finish_segment(reducer, output, segment, partial);
  if (threadIdx.x == 0 && chunks > 1) {
    const auto words = detail::as_words(detail::convert<WideAccumulator>(partial));
    for (unsigned i = 0; i < kWords<WideAccumulator>; ++i) words_of(chunk)[i] = words.at[i];
    __threadfence();
    last = atomicAdd(&tiles->arrived, 1U) == chunks - 1;
    if (last) __threadfence();
  }
  if (!__syncthreads_or(last)) return;
  WideAccumulator total = detail::identity_of<WideAccumulator>(reducer);
#pragma unroll 4
  for (std::size_t which = threadIdx.x; which < chunks; which += kTileThreads) {
    Words<WideAccumulator> words;
    for (unsigned i = 0; i < kWords<WideAccumulator>; ++i)
      words.at[i] = __ldcg(words_of(which) + i);
    total = reducer.combine(total, detail::from_words(words));
  }
  total = detail::block_reduce(reducer, total);
  if (threadIdx.x == 0) {
    detail::finish_segment(reducer, output, segment,
                           detail::convert<AccumulatorOf<Reducer>>(total));
  }
  __syncthreads();
}

// The last segment that starts in a tile is not copied with the others, unless it is short. This
// brings its first chunk to the cache meanwhile.
template <typename Element>
__device__ __forceinline__ void prefetch_chunk(const Element* input, std::size_t begin,
                                               std::size_t end) {
  constexpr unsigned kApart = 64 / sizeof(Element);
#pragma unroll
  for (unsigned first = 0; first < kTileLength; first += kTileThreads * kApart) {
    const unsigned place = first + threadIdx.x * kApart;
    if (place < kTileLength && begin + place < end) prefetch_to_l2(input + begin + place);
  }
}

// Every segment is looked at by some block, whatever the offsets are.
template <BadOffsets OnBad, typename Reducer, typename Offset, typename Outputs>
static __global__ void __launch_bounds__(kTileThreads, kTilesPerSm<Reducer>)
    reduce_segments(const InputOf<Reducer>* input, std::size_t n, const Offset* offsets,
                    const Outputs output, TileStateOf<Reducer>* tiles, const Reducer reducer) {
  using Element = InputOf<Reducer>;
  __shared__ Tile<Element, kTileLength + kMaxShortSegment> tile;
  __shared__ SegmentList<kTileLength / kMaxShortSegment + 1, OnBad> medium;
  __shared__ SegmentList<kTileLength / kMaxWarpSegment + 2, OnBad> long_ones;
  const auto& here = tiles[blockIdx.x];
  const auto& next = tiles[blockIdx.x + 1];
  const std::size_t tile_begin = std::size_t{blockIdx.x} * kTileLength;
  const std::size_t first = here.first;
  const std::size_t end = next.first;
  const Segment entering{first - 1, here.previous_start, here.start};
  const std::size_t from = entering.end;
  const std::size_t to =
      next.start - next.previous_start <= kMaxShortSegment ? next.start : next.previous_start;

  if (first < end) {
    if (refuses<OnBad>(from > to || to > n || to - from > kTileLength + kMaxShortSegment)) return;
    if (threadIdx.x == 0) medium.count = long_ones.count = 0;
    const auto segment_at = [&](std::size_t segment) -> Segment {
      if (segment >= end) return {segment, from, from};
      return {segment, static_cast<std::size_t>(offsets[segment]),
              static_cast<std::size_t>(offsets[segment + 1])};
    };
    Segment own = segment_at(first + threadIdx.x);
    const Element* elements = tile.fetch(input + from, static_cast<unsigned>(to - from));
    detail::prefetch_chunk(input, to, next.start < n ? next.start : n);
    tile.wait();
    const auto start_of = [&](const Segment& segment) {
      return segment.end <= to ? elements + (segment.begin - from) : input + segment.begin;
    };
    while (own.index < end) {
      const Segment later = segment_at(own.index + kTileThreads);
      const std::size_t length = own.end - own.begin;
      const std::size_t limit = length > kMaxShortSegment ? n : to;
      if (refuses<OnBad>(own.begin < from || own.end < own.begin || own.end > limit)) break;
      if (length <= kMaxShortSegment) {
        const auto all = detail::reduce_short(reducer, elements + (own.begin - from), length);
        output.store(own.index, reducer.finalize(all, length));
      } else if (length <= kMaxWarpSegment) {
        medium.add(own);
      } else {
        long_ones.add(own);
      }
      own = later;
    }
    __syncthreads();
    for (unsigned i = threadIdx.x / kWarp; i < medium.size(); i += kTileThreads / kWarp) {
      const Segment segment = medium.at[i];
      const auto of_lane = detail::reduce_elements<kItemsPerThread, GenericLoad>(
          reducer, start_of(segment), 0, segment.end - segment.begin, threadIdx.x % kWarp, kWarp);
      const auto partial = detail::warp_reduce(reducer, of_lane);
      if (threadIdx.x % kWarp == 0) detail::finish_segment(reducer, output, segment, partial);
    }
    for (unsigned i = 0; i < long_ones.size(); ++i) {
      detail::reduce_chunk(reducer, start_of(long_ones.at[i]), output, tiles, long_ones.at[i], 0);
    }
  }
  if (entering.begin < tile_begin) {
    if (refuses<OnBad>(entering.end > n)) return;
    const std::size_t chunk = blockIdx.x - entering.begin / kTileLength;
    if (entering.begin + chunk * kTileLength < entering.end) {
      detail::reduce_chunk(reducer, input + entering.begin, output, tiles, entering, chunk);
    }
  }
}

// The tiles lie after the other calls' part of the workspace, which stays as it is.
template <typename Reducer>
constexpr std::size_t segments_workspace_bytes(std::size_t n) {
  return kWorkspaceBytes + (tiles_of(n) + 1) * sizeof(TileStateOf<Reducer>);
}

// `tiles` has room for tiles_of(n) + 1, and may hold anything.
template <BadOffsets OnBad, typename Reducer, typename Offset, typename Outputs>
static cudaError_t launch_tiles(TileStateOf<Reducer>* tiles, const InputOf<Reducer>* input,
                                Outputs output, std::size_t n, std::size_t segments,
                                const Offset* offsets, const Reducer& reducer,
                                cudaStream_t stream) {
  const auto count = static_cast<unsigned>(tiles_of(n));
  cudaLaunchConfig_t config{
      count / (kTileThreads / kWarp) + 1, kTileThreads, 0, stream, nullptr, 0};
  const cudaError_t error = cudaLaunchKernelEx(&config, find_tiles<Offset, kWords<WideOf<Reducer>>>,
                                               offsets, segments, tiles, count);
  if (error) return error;
  config.gridDim = count;
  return cudaLaunchKernelEx(&config, reduce_segments<OnBad, Reducer, Offset, Outputs>, input, n,
                            offsets, output, tiles, reducer);
}

template <typename Reducer, typename Offset>
static cudaError_t launch_segments(void* workspace, const InputOf<Reducer>* input,
                                   OutputOf<Reducer>* output, std::size_t n, std::size_t segments,
                                   const Offset* offsets, const Reducer& reducer,
                                   cudaStream_t stream) {
  auto* tiles = reinterpret_cast<TileStateOf<Reducer>*>(workspace_at(workspace) + 1);
  return detail::launch_tiles<BadOffsets::trap>(tiles, input, OneArray<OutputOf<Reducer>>{output},
                                                n, segments, offsets, reducer, stream);
}

}  // namespace reduction_lab::detail
