// Results of many elements each, in any layout.
//
// A block takes a tile of results, and steps through the boxes that hold their elements. It copies
// the next box while it reduces the one before. The grid is (tiles, members, groups): see Splits.
#pragma once

#include <reduction_lab/detail/box/copy.cuh>
#include <reduction_lab/detail/grid/split_tile.cuh>
#include <reduction_lab/detail/thread/batches.cuh>
#include <reduction_lab/detail/tuning/boxes.hpp>

namespace reduction_lab::detail {

// A thread's loop along one reduced side of a box.
struct Loop {
  unsigned extent = 1;
  unsigned lanes = 1;
  int pitch = 0;
  int apart = 0;  // one thread's elements
  std::int64_t index_step = 0;
};

// One number has a field of 16 bits for each loop.
inline constexpr unsigned kField = 1U << 16;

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

template <typename Element>
struct SpacedElements {
  const Loop& loop;
  const char* next;
  int left;  // of the side's indices
  std::size_t first_index;

  __device__ Element operator()(unsigned k) const {
    return *reinterpret_cast<const Element*>(next + static_cast<int>(k) * loop.apart);
  }
  __device__ bool has(unsigned count) const { return static_cast<int>((count - 1) * loop.lanes) < left; }
  __device__ std::size_t index() const { return first_index; }
  __device__ std::size_t step() const { return loop.lanes * loop.index_step; }
  __device__ void skip(unsigned count) {
    next += static_cast<int>(count) * loop.apart;
    left -= static_cast<int>(count * loop.lanes);
    first_index += count * step();
  }
};

// `lanes` has the thread's first index on each side, and `own` is the element at those.
template <typename Work, typename Accumulator>
__device__ __forceinline__ void add_box(const Work& work, Accumulator& result, const char* own,
                                        unsigned lanes, const Tiling::Origin& origin) {
  const Loop& batched = work.batched;
  const Loop& other = work.other;
  const unsigned first = (lanes + origin.overlaps) % kField;
  own += static_cast<int>(origin.overlaps % kField) * batched.pitch +
         static_cast<int>(origin.overlaps / kField) * other.pitch;
#pragma unroll 1
  for (unsigned at = (lanes + origin.overlaps) / kField; at < other.extent; at += other.lanes) {
    const std::size_t index = origin.output + first * batched.index_step + at * other.index_step;
    SpacedElements<InputOf<decltype(work.reducer)>> elements{
        batched, own, static_cast<int>(batched.extent - first), index};
    detail::add_batches(work.reducer, result, elements);
    own += other.apart;
  }
}

template <typename Reducer, typename Outputs>
static __global__ void __launch_bounds__(kMaxBoxThreads, 4)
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
      copied.first = buffers + buffer + work.copy.start(first_vector, corner.input + copied.origin.input, buffers + buffer);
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
  for (unsigned buffer = work.box_bytes; step < work.steps.boxes(); buffer = work.box_bytes - buffer) {
    const Copied next = start(step += splits, buffer);
    __pipeline_wait_prior(1);
    __syncthreads();
    if (is_lane) detail::add_box(work, partial, held.first + place.shared, place.marked, held.origin);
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
    unsigned member = blockIdx.y;
    unsigned members = gridDim.y;
#pragma unroll 1
    for (bool is_final = gridDim.z == 1;; is_final = true) {
      if (threadIdx.x < results) tile.send(member * results + threadIdx.x, total);
      if (!tile.is_collector()) return;
      Slot* of_groups = workspace->of_blocks + gridDim.x * gridDim.z * slots_of_tile(gridDim.y * results, kWords<WideAccumulator>);
      const SplitTile<Reducer> whole(of_groups, blockIdx.x, gridDim.z, results, !is_final);
      total = tile.template collect<kItemsPerThread / 2 * (kWords<WideAccumulator> == 1 ? 2 : 1)>(reducer, threadIdx.x, work.lanes * results, is_lane ? members * results : 0);
      total = detail::reduce_groups(reducer, total, reinterpret_cast<WideAccumulator*>(buffers), results, work.lanes);
      if (is_final) break;
      tile = whole, member = blockIdx.z, members = gridDim.z;
    }
    partial = detail::convert<Accumulator>(total);
  }
  if (threadIdx.x < results) {
    work.outputs.store(output,
                       reducer.finalize(partial, work.length));
  }
}

template <typename Reducer, typename Outputs>
static cudaError_t launch_long_boxes(void* workspace, const Layout<InputOf<Reducer>>& layout,
                                     Outputs outputs, const Reducer& reducer, cudaStream_t stream) {
  constexpr unsigned kPartialWords = kWords<WideOf<Reducer>>;
  LongShape shape = layout.is_rows() ? row_boxes(Box(layout)) : long_boxes(Box(layout), layout.kept.positions(), layout.reduced.positions(), kPartialWords);
  Box& box = shape.box;
  unsigned threads = 1;
  for (const Side& side : box) threads *= side.threads;
  threads = std::max((threads + kWarp - 1) & -kWarp, kMinThreads);
  LongBoxes<Reducer, Outputs> work{outputs, reducer, layout.reduced.positions(), box.bytes, 1, {}, {},
                                   {box, layout.memory, threads}, {}, {}, {}, {}};
  const LoopSides loops(box);
  for (const Side& side : box) {
    const unsigned mark = &side == loops.batched ? 1 : &side == loops.other ? kField : 0;
    const std::int64_t partials_apart = side.is_reduced ? work.lanes * box.results : work.results.positions();
    work.threads.add(side.threads, side.pitch, partials_apart, mark);
    (side.is_reduced ? work.steps : work.tiles).add(side, mark);
    if (mark != 0) {
      (mark == 1 ? work.batched : work.other) = {side.extent, side.threads, side.pitch, static_cast<int>(side.threads) * side.pitch, side.output_stride};
      work.lanes *= side.threads;
    } else {
      work.results.add(side.extent, 0, side.output_stride);
    }
  }
  if (!work.tiles.is_countable() || !work.steps.is_countable()) return cudaErrorInvalidValue;
  const Splits splits = box_splits(shape.blocks, work.tiles.boxes(), work.steps.boxes(), slots_of_tile(box.results, kPartialWords), work.lanes);
  const dim3 grid(work.tiles.boxes(), splits.members, splits.groups);
  const unsigned buffers = work.steps.boxes() > grid.y * grid.z ? 2 : 1;
  const std::size_t shared = std::max<std::size_t>(buffers * box.bytes, threads * std::max(sizeof(AccumulatorOf<Reducer>), sizeof(WideOf<Reducer>)));
  const cudaLaunchConfig_t config{grid, threads, shared, stream, nullptr, 0};
  return cudaLaunchKernelEx(&config, reduce_long_boxes<Reducer, Outputs>, work, workspace_at(workspace));
}

}  // namespace reduction_lab::detail
