// Rows of one length, each contiguous. A row's bits do not depend on the other rows, on its address
// or on the card.
#pragma once

#include <reduction_lab/detail/arguments.hpp>
#include <reduction_lab/detail/grid/split_tile.cuh>
#include <reduction_lab/detail/tuning/rows.cuh>

namespace reduction_lab::detail {

inline constexpr unsigned kRowThreads = 256;  // the block size of reduce_narrow_rows
inline constexpr unsigned kRowsAtOnce = 4;
inline constexpr std::size_t kMaxRowLength = std::size_t{1} << 40;

// The kernels take any type with these members. This one is for rows that follow each other.
template <typename AnyReducer>
struct DenseRows {
  using Reducer = AnyReducer;
  const InputOf<Reducer>* input;
  OutputOf<Reducer>* output;
  std::size_t length;
  unsigned count = 0;  // of the rows in this launch
  Reducer reducer = {};

  DenseRows slice(std::size_t first, unsigned rows) const {
    return {input + first * length, output + first, length, rows, reducer};
  }
  bool are_aligned() const { return detail::is_aligned(input, sizeof(Vector)); }
  __device__ const InputOf<Reducer>* start(unsigned row) const { return input + row * length; }
  __device__ void store(unsigned row, OutputOf<Reducer> result) const { output[row] = result; }
};

template <typename Rows, typename Accumulator>
__device__ __forceinline__ void finish_row(const Rows& rows, unsigned row, Accumulator all) {
  __builtin_assume(rows.length > 0);
  rows.store(row, rows.reducer.finalize(all, rows.length));
}

// A lane has one vector of a row, so it takes several rows to have enough loads in flight.
// The bits are those of reduce_rows. `Unit` is what one load takes.
template <typename Rows, typename Unit>
static __global__ void __launch_bounds__(kRowThreads)
    reduce_narrow_rows(const Rows rows, unsigned lanes) {
  using Reducer = typename Rows::Reducer;
  constexpr unsigned kLength = kVectorLength<InputOf<Reducer>>;
  const unsigned shift = __ffs(lanes) - 1;
  const unsigned lane = threadIdx.x & (lanes - 1);
  const unsigned stride = kRowThreads >> shift;
  const unsigned first = blockIdx.x * kRowsAtOnce * stride + (threadIdx.x >> shift);
  const auto steps = static_cast<unsigned>(rows.length / kLength);
  Vector loaded[kRowsAtOnce];
#pragma unroll
  for (unsigned k = 0, row = first; k < kRowsAtOnce; ++k, row += stride) {
    const auto* vectors = reinterpret_cast<const Elements<Unit>*>(rows.start(row));
    loaded[k] = detail::load_if(lane < steps && row < rows.count, vectors + lane, PlainLoad{},
                                with_hidden_zeros({}));
  }
  AccumulatorOf<Reducer> partials[kRowsAtOnce];
#pragma unroll
  for (unsigned k = 0, row = first; k < kRowsAtOnce; ++k, row += stride) {
    const bool inside = lane < steps && (kHasLiftVector<Reducer> || row < rows.count);
    partials[k] = detail::lift_vector_if(rows.reducer, inside, loaded[k], lane * kLength);
  }
#pragma unroll 1
  for (unsigned distance = lanes / 2; distance > 0; distance /= 2) {
#pragma unroll
    for (auto& partial : partials) {
      partial = rows.reducer.combine(partial, detail::shuffle_xor(partial, distance));
    }
  }
#pragma unroll
  for (unsigned k = 0, row = first; k < kRowsAtOnce; ++k, row += stride) {
    if (lane == 0 && row < rows.count) detail::finish_row(rows, row, partials[k]);
  }
}

// With `Split`, the grid is (chunks, rows), and each row is a tile that its chunks share.
template <typename Rows, Step By, bool Split>
static __global__ void __launch_bounds__(kMaxThreads, 1)
    reduce_rows(const Rows rows, unsigned lanes, unsigned chunk_steps, Workspace* workspace) {
  using Reducer = typename Rows::Reducer;
  const Reducer& reducer = rows.reducer;
  if constexpr (Split) {
    const SplitTile<Reducer> tile(workspace->of_blocks, blockIdx.y, gridDim.x, 1);
    const std::size_t first = std::size_t{blockIdx.x} * chunk_steps;
    const unsigned steps = blockIdx.x + 1 < gridDim.x
                               ? chunk_steps
                               : steps_of<By, InputOf<Reducer>>(rows.length) - first;
    auto partial = detail::block_reduce(
        reducer, detail::reduce_part<By>(reducer, rows.start(blockIdx.y), rows.length, first, steps,
                                         threadIdx.x, blockDim.x));
    if (tile.join(reducer, blockIdx.x, partial) && threadIdx.x == 0) {
      detail::finish_row(rows, blockIdx.y, partial);
    }
  } else {
    const unsigned shift = __ffs(lanes) - 1;
    const unsigned lane = threadIdx.x & (lanes - 1);
    const unsigned row = blockIdx.x * (blockDim.x >> shift) + (threadIdx.x >> shift);
    const unsigned steps = row < rows.count ? chunk_steps : 0;
    auto partial =
        detail::reduce_part<By>(reducer, rows.start(row), rows.length, 0, steps, lane, lanes);
    if (lanes > kWarp) {
      partial = detail::block_reduce(reducer, partial);
    } else if (kRanksVectors<Reducer> && lanes == kWarp) {
      // This order differs from that of reduce_narrow_rows, so it is only for exact results.
      partial = detail::warp_reduce(reducer, partial);
    } else {
      partial = detail::reduce_lanes(reducer, partial, lanes);
    }
    if (lane == 0 && row < rows.count) detail::finish_row(rows, row, partial);
  }
}

template <typename Rows>
static cudaError_t launch_some_rows(RowShape shape, Workspace* workspace, const Rows& rows,
                                    cudaStream_t stream) {
  using Element = InputOf<typename Rows::Reducer>;
  const auto enqueue = [&](auto kernel, dim3 grid, unsigned threads, auto... arguments) {
    const cudaLaunchConfig_t config{grid, threads, 0, stream, nullptr, 0};
    return cudaLaunchKernelEx(&config, kernel, rows, arguments...);
  };
  const auto blocks_of = [&](unsigned each) { return unsigned(divide_up(rows.count, each)); };
  const bool by_vectors = rows.length > 0 && rows.length % kVectorLength<Element> == 0;
  constexpr Step kRagged = kRaggedStep<typename Rows::Reducer>;
  constexpr Step kUnaligned = kRagged == Step::inner_vector ? kRagged : Step::unaligned_vector;
  const bool aligned = by_vectors && rows.are_aligned();
  if (by_vectors && rows.length / kVectorLength<Element> <= shape.lanes && shape.lanes <= kWarp) {
    return enqueue(aligned ? reduce_narrow_rows<Rows, Vector> : reduce_narrow_rows<Rows, Element>,
                   blocks_of(kRowsAtOnce * kRowThreads / shape.lanes), kRowThreads, shape.lanes);
  }
  const auto enqueue_by = [&](auto step) {
    constexpr Step kBy = decltype(step)::value;
    const std::size_t steps = steps_of<kBy, Element>(rows.length);
    if (shape.chunks > 1) {
      const unsigned unit = shape.lanes * (kBy == Step::element ? kStepsAtOnce<kBy> : 1);
      const unsigned each = divide_up(steps, shape.chunks * unit) * unit;
      return enqueue(reduce_rows<Rows, kBy, true>, dim3(divide_up(steps, each), rows.count),
                     shape.lanes, shape.lanes, each, workspace);
    }
    const unsigned threads = shape.lanes > kWarp ? shape.lanes : kMinThreads;
    return enqueue(reduce_rows<Rows, kBy, false>, blocks_of(threads / shape.lanes), threads,
                   shape.lanes, unsigned(steps), workspace);
  };
  if (aligned) return enqueue_by(std::integral_constant<Step, Step::vector>{});
  if (by_vectors) return enqueue_by(std::integral_constant<Step, kUnaligned>{});
  return enqueue_by(std::integral_constant<Step, kRagged>{});
}

// One launch takes up to 2^30 rows. It takes fewer if the rows are split among blocks, because
// their partial results must fit in the workspace.
template <typename Rows>
static cudaError_t launch_rows(RowShape shape, void* workspace, const Rows& rows, std::size_t count,
                               cudaStream_t stream) {
  const unsigned row_slots = slots_of_tile(shape.chunks, kWords<WideOf<typename Rows::Reducer>>);
  const std::size_t max_rows = shape.chunks > 1 ? kMaxSlots / row_slots : 1U << 30;
  for (std::size_t first = 0; first < count; first += max_rows) {
    const Rows some = rows.slice(first, static_cast<unsigned>(std::min(max_rows, count - first)));
    const cudaError_t error =
        detail::launch_some_rows(shape, workspace_at(workspace), some, stream);
    if (error) return error;
  }
  return cudaSuccess;
}

}  // namespace reduction_lab::detail
