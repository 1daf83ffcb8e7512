// Any layout that rows.cuh and columns.cuh do not take.
//
// A block takes a tile of neighbouring columns. Where there are few tiles, several blocks share
// each, and are combined as in ticket.cuh. The grid is (tiles, splits).
#pragma once

#include <reduction_lab/detail/grid/split_tile.cuh>
#include <reduction_lab/detail/thread/strided.cuh>
#include <reduction_lab/detail/tuning/strided.hpp>

namespace reduction_lab::detail {

template <typename Reducer, typename Outputs>
struct Strided {
  const InputOf<Reducer>* input;
  Outputs outputs;
  Reducer reducer;
  StridedShape shape;
  std::uint64_t columns;
  std::uint64_t steps;
  Walk kept;     // a position is a column
  Walk reduced;  // a position is a step
};

// The threads form `groups` rows of `results` values. The first row gets each result's total.
template <typename Reducer, typename Value>
__device__ __forceinline__ Value reduce_groups(const Reducer& reducer, Value value, Value* shared,
                                               unsigned results, unsigned groups) {
#pragma unroll 1
  while (groups > 1) {
    const unsigned staying = (groups + 1) / 2;
    // Each round writes only below what the round before it read.
    if (threadIdx.x >= staying * results && threadIdx.x < groups * results) {
      shared[threadIdx.x] = value;
    }
    __syncthreads();
    if (threadIdx.x < (groups - staying) * results) {
      value = reducer.combine(value, shared[threadIdx.x + staying * results]);
    }
    groups = staying;
  }
  return value;
}

// A scalar accumulator needs so few registers that three blocks fit on an SM. A grid of a few
// hundred blocks then runs in one wave.
template <typename Reducer>
inline constexpr unsigned kBlocksPerSm = kIsCostlyToCombine<Reducer> ? 2 : 3;

template <typename Reducer, typename Outputs, Vectors Along>
static __global__ void __launch_bounds__(kStridedThreads, kBlocksPerSm<Reducer>)
    reduce_strided(const Strided<Reducer, Outputs> work, Workspace* workspace) {
  using Own = Column<Reducer, Along>;
  using Accumulator = AccumulatorOf<Reducer>;
  using WideAccumulator = WideOf<Reducer>;
  union Shared {
    Uninitialised<Accumulator, kStridedThreads * Own::kWidth> partials;
    Uninitialised<WideAccumulator, kStridedThreads> totals;
  };
  __shared__ Shared shared;
  const Reducer& reducer = work.reducer;
  const StridedShape shape = work.shape;
  const unsigned results = shape.columns * Own::kWidth;
  const bool is_split = gridDim.y > 1;
  const SplitTile<Reducer> tile(workspace->of_blocks, blockIdx.x, gridDim.y, results, is_split);

  const unsigned inner = shape.lanes_are_neighbours ? shape.lanes : shape.columns;
  const unsigned lane = shape.lanes_are_neighbours ? threadIdx.x % inner : threadIdx.x / inner;
  const unsigned column = shape.lanes_are_neighbours ? threadIdx.x / inner : threadIdx.x % inner;
  const std::uint64_t first_column = std::uint64_t{blockIdx.x} * shape.columns;
  if (lane < shape.lanes && column < shape.columns) {
    Own own(reducer);
    if (first_column + column < work.columns) {
      const auto* start = work.input + work.kept.offsets_of(first_column + column).input;
      const unsigned batch = shape.lanes * Own::kLoads;
      own.add(reducer, start, work.reduced, blockIdx.y * batch + lane, shape.lanes,
              gridDim.y * batch, work.steps);
    }
    // Neighbouring threads write neighbouring values, so a result's place is not its order.
#pragma unroll
    for (unsigned i = 0; i < Own::kWidth; ++i) {
      shared.partials[lane * results + i * shape.columns + column] = own.results[i];
    }
  }
  __syncthreads();

  const auto reduce_from = [&](unsigned first, unsigned groups) {
    Accumulator partial = detail::identity_of(reducer);
#pragma unroll 1
    for (unsigned at = first; at < shape.lanes * results; at += groups * results) {
      partial = reducer.combine(partial, shared.partials[at]);
    }
    return partial;
  };
  const auto store = [&](unsigned place, Accumulator all) {
    const std::uint64_t which = first_column + place % shape.columns;
    if (which >= work.columns) return;
    // Within a vector, the results are as far apart as the first axis had them.
    const std::int64_t apart = work.kept.at[0].output_stride / Own::kWidth;
    const std::uint64_t count = work.steps * (Own::kLength / Own::kWidth);
    work.outputs.store(work.kept.offsets_of(which).output + place / shape.columns * apart,
                       reducer.finalize(all, count));
  };
  if (Own::kWidth > 1 && results > kStridedThreads) {  // the columns are short, and never split
#pragma unroll 1
    for (unsigned place = threadIdx.x; place < results; place += kStridedThreads) {
      store(place, reduce_from(place, 1));
    }
    return;
  }
  const unsigned groups = kStridedThreads / results;
  const bool is_in_group = threadIdx.x < groups * results;
  Accumulator partial =
      is_in_group ? reduce_from(threadIdx.x, groups) : detail::identity_of(reducer);
  __syncthreads();
  partial = detail::reduce_groups(reducer, partial, &shared.partials[0], results, groups);
  if (is_split) {
    if (threadIdx.x < results) tile.send(blockIdx.y * results + threadIdx.x, partial);
    if (!tile.is_collector()) return;
    const unsigned end = is_in_group ? gridDim.y * results : 0;
    auto total =
        tile.template collect<kItemsPerThread>(reducer, threadIdx.x, groups * results, end);
    total = detail::reduce_groups(reducer, total, &shared.totals[0], results, groups);
    partial = detail::convert<Accumulator>(total);
  }
  if (threadIdx.x < results) store(threadIdx.x, partial);
}

template <Vectors Along, typename Reducer, typename Outputs>
static cudaError_t launch_strided(void* workspace, Layout<InputOf<Reducer>> layout, Outputs outputs,
                                  const Reducer& reducer, bool steps_are_inner,
                                  cudaStream_t stream) {
  using Own = Column<Reducer, Along>;
  Walk& vectorised = Along == Vectors::within_result ? layout.reduced : layout.kept;
  vectorised.set_size(0, vectorised.at[0].size / Own::kLength);
  vectorised.at[0].stride *= Own::kLength;
  vectorised.at[0].output_stride *= Own::kLength;

  const std::uint64_t columns = layout.kept.positions();
  const std::uint64_t steps = layout.reduced.positions();
  const StridedShape shape =
      strided_shape({columns, steps, layout.kept.at[0].size, steps_are_inner, Own::kWidth,
                     Own::kBytes, Own::kLoads, kWords<WideOf<Reducer>>, kBlocksPerSm<Reducer>});
  const std::uint64_t tiles = divide_up(columns, shape.columns);
  if (tiles > INT32_MAX) return cudaErrorInvalidValue;
  const Strided<Reducer, Outputs> work{layout.input, outputs, reducer,     shape,
                                       columns,      steps,   layout.kept, layout.reduced};
  const dim3 grid(static_cast<unsigned>(tiles), shape.splits);
  const cudaLaunchConfig_t config{grid, kStridedThreads, 0, stream, nullptr, 0};
  return cudaLaunchKernelEx(&config, reduce_strided<Reducer, Outputs, Along>, work,
                            workspace_at(workspace));
}

}  // namespace reduction_lab::detail
