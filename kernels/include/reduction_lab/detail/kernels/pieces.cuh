// Large results, each made of aligned pieces that are contiguous, such as the channels of a batch
// of images. Threads load whole vectors themselves, which takes fewer instructions than a box does.
//
// The grid is (results, splits), and each result is a tile that its blocks share.
#pragma once

#include <reduction_lab/detail/arch/cache.cuh>
#include <reduction_lab/detail/grid/split_tile.cuh>
#include <reduction_lab/detail/layout.cuh>
#include <reduction_lab/detail/thread/vectors.cuh>

namespace reduction_lab::detail {

inline constexpr unsigned kPieceThreads = 256;
inline constexpr unsigned kPieceBatch = kPieceThreads * kItemsPerThread;  // a block's vectors
inline constexpr unsigned kMinPieceVectors = 8;

// A scalar accumulator needs so few registers that three blocks fit on an SM.
template <typename Reducer>
inline constexpr unsigned kPieceBlocksPerSm = kIsCostlyToCombine<Reducer> ? 2 : 3;

template <typename Reducer, typename Outputs>
struct Pieces {
  const InputOf<Reducer>* input;
  Outputs outputs;
  Reducer reducer;
  std::uint64_t vectors;  // of a result
  Axis piece;         // its size counts a piece's vectors, and its stride leads to the next piece
  unsigned within;    // how far a thread moves within a piece, from one load to the next
  std::int64_t step;  // and in memory, unless that takes it past a piece's end
  Walk kept;
};

struct PieceLoads {
  Vector vectors[kItemsPerThread];
  unsigned left;  // vectors[k] is one of the result's if k * kPieceThreads is less than this
};

template <typename Work>
__device__ __forceinline__ PieceLoads load_pieces(const Work& work, const Vector* start,
                                                  std::uint64_t first) {
  PieceLoads loads{{},
                   static_cast<unsigned>(min(work.vectors - first, std::uint64_t{kPieceBatch}))};
  const Axis::Division place = work.piece.divide(first);
  const auto size = static_cast<unsigned>(work.piece.size);
  auto within = static_cast<unsigned>(place.remainder);
  std::int64_t offset = static_cast<std::int64_t>(place.quotient) * work.piece.stride + within;
#pragma unroll
  for (unsigned k = 0; k < kItemsPerThread; ++k) {
    if (k * kPieceThreads < loads.left) loads.vectors[k] = PlainLoad{}(start + offset);
    within += work.within, offset += work.step;
    if (within >= size) within -= size, offset += work.piece.stride - size;
  }
  return loads;
}

template <typename Reducer, typename Outputs>
static __global__ void __launch_bounds__(kPieceThreads, kPieceBlocksPerSm<Reducer>)
    reduce_pieces(const Pieces<Reducer, Outputs> work, Workspace* workspace) {
  constexpr unsigned kLength = kVectorLength<InputOf<Reducer>>;
  const Reducer& reducer = work.reducer;
  const SplitTile<Reducer> tile(workspace->of_blocks, blockIdx.x, gridDim.y, 1, gridDim.y > 1);
  const Offsets offsets = work.kept.offsets_of(blockIdx.x);
  const auto* start = reinterpret_cast<const Vector*>(work.input + offsets.input);
  auto partial = detail::identity_of(reducer);
  const auto add = [&](const PieceLoads& loads, std::uint64_t first) {
    partial = detail::add_vectors(reducer, partial, loads.vectors, first * kLength, kPieceThreads,
                                  loads.left);
  };
  const unsigned stride = gridDim.y * kPieceBatch;
  std::uint64_t first = blockIdx.y * kPieceBatch + threadIdx.x;
  if constexpr (kIsCostlyToCombine<Reducer>) {
    // The next batch is requested first, so that it arrives while the one before it is combined.
#pragma unroll 1
    for (PieceLoads held{}; first < work.vectors || held.left > 0; first += stride) {
      const PieceLoads next = first < work.vectors ? load_pieces(work, start, first) : PieceLoads{};
      if (held.left > 0) add(held, first - stride);
      held = next;
    }
  } else {
#pragma unroll 1
    for (; first < work.vectors; first += stride) add(load_pieces(work, start, first), first);
  }
  partial = detail::block_reduce(reducer, partial);
  if (gridDim.y > 1 && !tile.join(reducer, blockIdx.y, partial)) return;
  if (threadIdx.x == 0)
    work.outputs.store(offsets.output, reducer.finalize(partial, work.vectors * kLength));
}

// For a layout whose first reduced axis can be loaded as vectors.
template <typename T>
bool suits_pieces(const Layout<T>& layout) {
  const std::uint64_t piece = layout.reduced.at[0].size / kVectorLength<T>;
  return layout.reduced.rank == 2 && piece >= kMinPieceVectors && piece <= INT32_MAX &&
         piece * layout.reduced.at[1].size >= kPieceBatch && layout.kept.positions() <= INT32_MAX;
}

template <typename Reducer, typename Outputs>
static cudaError_t launch_pieces(void* workspace, const Layout<InputOf<Reducer>>& layout,
                                 Outputs outputs, const Reducer& reducer, cudaStream_t stream) {
  constexpr int kLength = kVectorLength<InputOf<Reducer>>;
  const auto size = static_cast<unsigned>(layout.reduced.at[0].size / kLength);
  const Axis piece{size, layout.reduced.at[1].stride / kLength, 0, ~std::uint64_t{0} / size};
  const unsigned within = kPieceThreads % size;
  const Pieces<Reducer, Outputs> work{layout.input,
                                      outputs,
                                      reducer,
                                      size * layout.reduced.at[1].size,
                                      piece,
                                      within,
                                      kPieceThreads / size * piece.stride + within,
                                      layout.kept};
  const auto results = static_cast<unsigned>(layout.kept.positions());
  const auto splits =
      std::clamp<std::uint64_t>(kLargeCardSms * kPieceBlocksPerSm<Reducer> / results, 1,
                                divide_up(work.vectors, kPieceBatch));
  const cudaLaunchConfig_t config{
      dim3(results, static_cast<unsigned>(splits)), kPieceThreads, 0, stream, nullptr, 0};
  return cudaLaunchKernelEx(&config, reduce_pieces<Reducer, Outputs>, work,
                            workspace_at(workspace));
}

}  // namespace reduction_lab::detail
