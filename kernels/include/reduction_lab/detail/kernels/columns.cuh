// The columns of a batch of matrices whose rows are contiguous. This is the commonest strided
// layout, and it needs far fewer instructions than the general kernel in long_boxes.cuh.
//
// A block takes a tile of neighbouring columns. Where there are few tiles, several blocks share
// each, and are combined as in split_tile.cuh. The grid is (tiles of a matrix, splits, matrices).
#pragma once

#include <reduction_lab/detail/grid/split_tile.cuh>
#include <reduction_lab/detail/layout.cuh>
#include <reduction_lab/detail/thread/columns.cuh>
#include <reduction_lab/detail/tuning/columns.hpp>

namespace reduction_lab::detail {

template <typename Reducer, typename Outputs>
struct Matrices {
  const InputOf<Reducer>* input;
  unsigned rows;
  unsigned split_rows;  // of one block
  unsigned columns;
  std::int64_t row_stride;
  std::int64_t matrix_stride;
  std::int64_t column_output_stride;
  std::int64_t matrix_output_stride;
  Outputs outputs;
  Reducer reducer;
};

// A row of shared memory holds one warp's results. The extra place avoids bank conflicts.
__host__ __device__ constexpr unsigned padded(unsigned results) { return results + 1; }

template <typename Reducer, typename Outputs>
static __global__ void __launch_bounds__(kMaxColumnThreads, 2)
    reduce_columns(const Matrices<Reducer, Outputs> work, unsigned across, Workspace* workspace) {
  using Own = NeighbouringColumns<Reducer>;
  using Accumulator = AccumulatorOf<Reducer>;
  extern __shared__ Vector reduction_lab_columns[];
  auto* of_warps = reinterpret_cast<Accumulator*>(reduction_lab_columns);
  const Reducer& reducer = work.reducer;
  const unsigned results = across * Own::kWidth;
  const unsigned splits = gridDim.y;
  const SplitTile<Reducer> tile(workspace->of_blocks, blockIdx.z * gridDim.x + blockIdx.x, splits,
                                results, splits > 1);

  const unsigned shift = __ffs(across) - 1;
  const unsigned lanes = blockDim.x >> shift;
  const unsigned place = (threadIdx.x & (across - 1)) * Own::kWidth;
  const unsigned first_column = blockIdx.x * results;
  Own own(reducer);
  if (first_column + place < work.columns) {
    const auto* top = work.input + blockIdx.z * work.matrix_stride + first_column + place;
    const unsigned first_row = blockIdx.y * work.split_rows;
    own.add(reducer, top, work.row_stride, first_row + (threadIdx.x >> shift), lanes,
            min(first_row + work.split_rows, work.rows));
  }
#pragma unroll 1
  for (unsigned distance = kWarp / 2; distance >= across; distance /= 2) {
#pragma unroll
    for (auto& result : own.results) {
      result = reducer.combine(result, detail::shuffle_xor(result, distance));
    }
  }
  if (threadIdx.x % kWarp < across) {
#pragma unroll
    for (unsigned i = 0; i < Own::kWidth; ++i) {
      of_warps[threadIdx.x / kWarp * padded(results) + place + i] = own.results[i];
    }
  }
  __syncthreads();

  // From here on, each result has a group of neighbouring threads. A tile has at least 32 results,
  // so a group has no more threads than the block has warps.
  const unsigned group = lanes / Own::kWidth;
  const unsigned result = threadIdx.x >> (__ffs(group) - 1);
  const unsigned rank = threadIdx.x & (group - 1);
  Accumulator partial = of_warps[rank * padded(results) + result];
#pragma unroll 1
  for (unsigned warp = rank + group; warp < blockDim.x / kWarp; warp += group) {
    partial = reducer.combine(partial, of_warps[warp * padded(results) + result]);
  }
  partial = detail::reduce_lanes(reducer, partial, group);
  if (__builtin_expect(splits > 1, false)) {
    const unsigned first = result * splits;
    if (rank == 0) tile.send(first + blockIdx.y, partial);
    if (!tile.is_collector()) return;
    const auto total = tile.template collect<kBatch>(reducer, first + rank, group, first + splits);
    partial = detail::convert<Accumulator>(detail::reduce_lanes(reducer, total, group));
  }
  const unsigned column = first_column + result;
  if (rank == 0 && column < work.columns) {
    work.outputs.store(blockIdx.z * work.matrix_output_stride + column * work.column_output_stride,
                       reducer.finalize(partial, work.rows));
  }
}

template <typename Reducer>
inline constexpr bool kFitsColumns = sizeof(InputOf<Reducer>) > 1 &&
                                     sizeof(AccumulatorOf<Reducer>) <= kColumnAccumulatorBytes &&
                                     alignof(AccumulatorOf<Reducer>) <= alignof(Vector);

template <typename Reducer>
ColumnWork column_work(const Layout<InputOf<Reducer>>& layout) {
  return {layout.kept.rank == 2 ? layout.kept.at[1].size : 1,
          layout.reduced.at[0].size,
          layout.kept.at[0].size,
          NeighbouringColumns<Reducer>::kWidth,
          kWords<WideOf<Reducer>>,
          kIsCostlyToCombine<Reducer>,
          kIsCostlyToCombine<Reducer> && sizeof(InputOf<Reducer>) == 2};
}

template <typename Reducer, typename Outputs>
static cudaError_t launch_columns(ColumnShape shape, void* workspace,
                                  const Layout<InputOf<Reducer>>& layout, Outputs outputs,
                                  const Reducer& reducer, cudaStream_t stream) {
  const Axis& rows = layout.reduced.at[0];
  const Axis& columns = layout.kept.at[0];
  const Axis matrices = layout.kept.rank == 2 ? layout.kept.at[1] : Axis{1, 0, 0};
  const std::size_t unit = std::size_t{shape.lanes} * NeighbouringColumns<Reducer>::kPart;
  const std::size_t split_rows = divide_up(rows.size, shape.splits * unit) * unit;
  const Matrices<Reducer, Outputs> work{layout.input,
                                        static_cast<unsigned>(rows.size),
                                        static_cast<unsigned>(split_rows),
                                        static_cast<unsigned>(columns.size),
                                        rows.stride,
                                        matrices.stride,
                                        columns.output_stride,
                                        matrices.output_stride,
                                        outputs,
                                        reducer};
  const unsigned results = shape.across * NeighbouringColumns<Reducer>::kWidth;
  const unsigned threads = shape.across * shape.lanes;
  const dim3 grid(static_cast<unsigned>(divide_up(columns.size, results)),
                  static_cast<unsigned>(divide_up(rows.size, split_rows)),
                  static_cast<unsigned>(matrices.size));
  const std::size_t shared = sizeof(AccumulatorOf<Reducer>) * padded(results) * (threads / kWarp);
  const cudaLaunchConfig_t config{grid, threads, shared, stream, nullptr, 0};
  return cudaLaunchKernelEx(&config, reduce_columns<Reducer, Outputs>, work, shape.across,
                            workspace_at(workspace));
}

}  // namespace reduction_lab::detail
