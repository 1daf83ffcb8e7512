// Results of many elements each, in any layout.
//
// A block takes a tile of results, and steps through the boxes that hold their elements. It copies
// the next box while it reduces the one before. The grid is (tiles, members, groups): see Splits.
#pragma once

#include <reduction_lab/detail/box/copy.cuh>
#include <reduction_lab/detail/grid/split_tile.cuh>
#include <reduction_lab/detail/thread/box.cuh>
#include <reduction_lab/detail/tuning/long_boxes.hpp>

namespace reduction_lab::detail {

template <typename Reducer, typename Outputs>
struct LongBoxes {
  Outputs outputs;
  Reducer reducer;
  std::uint64_t length;
  unsigned box_bytes;
  unsigned lanes;  // the threads of one result
  Loop batched;
  Loop other;
  BoxCopy<InputOf<Reducer>> copy;
  BoxWalk threads;
  BoxWalk results;
  Tiling tiles;
  Tiling steps;
};

struct Copied {
  Tiling::Origin origin;
  const char* first;  // element, in shared memory
};

template <typename Reducer, typename Outputs>
static __global__ void __launch_bounds__(kBoxThreads, 4)
    reduce_long_boxes(const LongBoxes<Reducer, Outputs> work, Workspace* workspace) {
  using Accumulator = AccumulatorOf<Reducer>;
  using WideAccumulator = WideOf<Reducer>;
  extern __shared__ Vector reduction_lab_boxes[];
  char* buffers = reinterpret_cast<char*>(reduction_lab_boxes);
  const Reducer& reducer = work.reducer;
  const unsigned results = work.results.positions();
  SplitTile<Reducer> tile(workspace->of_blocks, blockIdx.x * gridDim.z + blockIdx.z, gridDim.y,
                          results, gridDim.y > 1);
  const Tiling::Origin corner = work.tiles.origin_of(blockIdx.x);
  const BoxWalk::Place first_vector = work.copy.first_place();
  const unsigned splits = gridDim.y * gridDim.z;
  const auto start = [&](unsigned step, unsigned buffer) {
    Copied copied{{}, buffers};
    if (step < work.steps.boxes()) {
      copied.origin = work.steps.origin_of(step);
      copied.first =
          buffers + buffer +
          work.copy.start(first_vector, corner.input + copied.origin.input, buffers + buffer);
    }
    __pipeline_commit();
    return copied;
  };
  unsigned step = blockIdx.z * gridDim.y + blockIdx.y;
  Copied held = start(step, 0);

  const bool is_lane = threadIdx.x < work.threads.positions();
  const BoxWalk::Place place = work.threads.place_of(threadIdx.x);
  const std::int64_t output = corner.output + work.results.place_of(threadIdx.x).other;
  Accumulator partial = detail::identity_of(reducer);
#pragma unroll 1
  for (unsigned buffer = work.box_bytes; step < work.steps.boxes();
       buffer = work.box_bytes - buffer) {
    const Copied next = start(step += splits, buffer);
    __pipeline_wait_prior(1);
    __syncthreads();
    if (is_lane)
      detail::add_box(reducer, partial, work.batched, work.other, held.first + place.shared,
                      place.marked, held.origin);
    __syncthreads();
    held = next;
  }

  auto* partials = reinterpret_cast<Accumulator*>(buffers);
  if (is_lane) partials[place.other] = partial;
  __syncthreads();
  if (is_lane) partial = partials[threadIdx.x];
  partial = detail::reduce_groups(reducer, partial, partials, results, work.lanes);
  if (gridDim.y > 1) {
    auto total = detail::convert<WideAccumulator>(partial);
    constexpr unsigned kAtOnce = kWords<WideAccumulator> == 1 ? kItemsPerThread : kBatch;
    unsigned member = blockIdx.y;
    unsigned members = gridDim.y;
#pragma unroll 1
    for (bool is_final = gridDim.z == 1;; is_final = true) {
      if (threadIdx.x < results) tile.send(member * results + threadIdx.x, total);
      if (!tile.is_collector()) return;
      Slot* of_groups =
          workspace->of_blocks +
          gridDim.x * gridDim.z * slots_of_tile(gridDim.y * results, kWords<WideAccumulator>);
      const SplitTile<Reducer> whole(of_groups, blockIdx.x, gridDim.z, results, !is_final);
      total = tile.template collect<kAtOnce>(reducer, threadIdx.x, work.lanes * results,
                                             is_lane ? members * results : 0);
      total = detail::reduce_groups(reducer, total, reinterpret_cast<WideAccumulator*>(buffers),
                                    results, work.lanes);
      if (is_final) break;
      tile = whole, member = blockIdx.z, members = gridDim.z;
    }
    partial = detail::convert<Accumulator>(total);
  }
  if (threadIdx.x < results) {
    work.outputs.store(output, reducer.finalize(partial, work.length));
  }
}

template <typename Reducer, typename Outputs>
static cudaError_t launch_long_boxes(void* workspace, const Layout<InputOf<Reducer>>& layout,
                                     Outputs outputs, const Reducer& reducer, cudaStream_t stream) {
  constexpr unsigned kPartialWords = kWords<WideOf<Reducer>>;
  LongShape shape = layout.is_rows() ? row_boxes(Box(layout))
                                     : long_boxes(Box(layout), layout.kept.positions(),
                                                  layout.reduced.positions(), kPartialWords);
  Box& box = shape.box;
  unsigned threads = 1;
  for (const Side& side : box) threads *= side.threads;
  threads = std::max((threads + kWarp - 1) & -kWarp, kMinThreads);
  LongBoxes<Reducer, Outputs> work{outputs, reducer, layout.reduced.positions(),    box.bytes, 1,
                                   {},      {},      {box, layout.memory, threads}, {},        {},
                                   {},      {}};
  const ReducedSides sides(box);
  const Side* batched = turns_of(sides.outer) > turns_of(sides.inner) ? sides.outer : sides.inner;
  for (const Side& side : box) {
    const unsigned mark = &side == batched ? 1 : side.is_reduced && side.extent > 1 ? kField : 0;
    const std::int64_t partials_apart =
        side.is_reduced ? work.lanes * box.results : work.results.positions();
    work.threads.add(side.threads, side.pitch, partials_apart, mark);
    (side.is_reduced ? work.steps : work.tiles).add(side, mark);
    if (mark != 0) {
      (mark == 1 ? work.batched : work.other) = {side.extent, side.threads, side.pitch,
                                                 static_cast<int>(side.threads) * side.pitch,
                                                 side.output_stride};
      work.lanes *= side.threads;
    } else {
      work.results.add(side.extent, 0, side.output_stride);
    }
  }
  if (!work.tiles.is_countable() || !work.steps.is_countable()) return cudaErrorInvalidValue;
  const Splits splits = box_splits(shape.blocks, work.tiles.boxes(), work.steps.boxes(),
                                   slots_of_tile(box.results, kPartialWords), work.lanes);
  const dim3 grid(work.tiles.boxes(), splits.members, splits.groups);
  const unsigned buffers = work.steps.boxes() > grid.y * grid.z ? 2 : 1;
  const std::size_t shared = std::max<std::size_t>(
      buffers * box.bytes,
      threads * std::max(sizeof(AccumulatorOf<Reducer>), sizeof(WideOf<Reducer>)));
  const cudaLaunchConfig_t config{grid, threads, shared, stream, nullptr, 0};
  return cudaLaunchKernelEx(&config, reduce_long_boxes<Reducer, Outputs>, work,
                            workspace_at(workspace));
}

}  // namespace reduction_lab::detail
