// Results of a few elements each, in any layout.
//
// A block copies one box, which has all the elements of its results. A thread then takes one result
// at a time, so the bits of a result follow from its elements and their order alone.
#pragma once

#include <reduction_lab/detail/box/copy.cuh>
#include <reduction_lab/detail/thread/batches.cuh>
#include <reduction_lab/detail/tuning/boxes.hpp>

namespace reduction_lab::detail {

template <typename Reducer, typename Outputs>
struct ShortBoxes {
  Outputs outputs;
  Reducer reducer;
  unsigned length;
  BoxCopy<InputOf<Reducer>> copy;
  Sweep results;
  Tiling tiles;
  int offsets[kMaxShortLength];  // in shared memory, from a result's first element to each other
};

template <typename Work, typename Element>
struct ListedElements {
  const Work& work;
  const char* first;
  unsigned done;

  __device__ Element operator()(unsigned k) const {
    return *reinterpret_cast<const Element*>(first + work.offsets[done + k]);
  }
  __device__ bool has(unsigned count) const { return done + count <= work.length; }
  __device__ std::size_t index() const { return done; }
  __device__ std::size_t step() const { return 1; }
  __device__ void skip(unsigned count) { done += count; }
};

template <typename Reducer, typename Outputs>
static __global__ void __launch_bounds__(kMaxBoxThreads, 4)
    reduce_short_boxes(const ShortBoxes<Reducer, Outputs> work) {
  using Listed = ListedElements<ShortBoxes<Reducer, Outputs>, InputOf<Reducer>>;
  constexpr unsigned kFewestAtOnce = kLargestBatch<Reducer> < 8 ? kLargestBatch<Reducer> : 8;
  extern __shared__ Vector reduction_lab_boxes[];
  const Reducer& reducer = work.reducer;
  const Tiling::Origin origin = work.tiles.origin_of(blockIdx.x);
  char* buffer = reinterpret_cast<char*>(reduction_lab_boxes);
  const char* box = buffer + work.copy.start(work.copy.first_place(), origin.input, buffer);
  __pipeline_commit();
  const BoxWalk::Place own = work.results.first_place();
  __pipeline_wait_prior(0);
  __syncthreads();

  const auto store_each = [&](unsigned length, const auto& reduce) {
    work.results.for_each(own, box, origin.output, [&](const char* first, std::int64_t place) {
      work.outputs.store(place, reducer.finalize(reduce(Listed{work, first, 0}), length));
    });
  };
  // The shortest results leave no time for a loop.
  if (work.length == 2) {
    store_each(2, [&](Listed listed) { return detail::lift_batch<2>(reducer, listed, 0, 1); });
  } else if (work.length == 3) {
    store_each(3, [&](Listed listed) { return detail::lift_batch<3>(reducer, listed, 0, 1); });
  } else if (work.length == 4) {
    store_each(4, [&](Listed listed) { return detail::lift_batch<4>(reducer, listed, 0, 1); });
  } else {
    store_each(work.length, [&](Listed listed) {
      auto all = detail::lift_few<kFewestAtOnce - 1>(reducer, listed, work.length % kFewestAtOnce);
      listed.skip(work.length % kFewestAtOnce);
      detail::add_batches<Reducer, kFewestAtOnce>(reducer, all, listed);
      return all;
    });
  }
}

template <typename Reducer, typename Outputs>
static cudaError_t launch_short_boxes(const Layout<InputOf<Reducer>>& layout, Outputs outputs,
                                      const Reducer& reducer, cudaStream_t stream) {
  Box box = short_box(Box(layout), layout.kept.positions());
  const auto length = static_cast<unsigned>(layout.reduced.positions());
  ShortBoxes<Reducer, Outputs> work{outputs, reducer, length, {box, layout.memory, kMaxBoxThreads}, {}, {}, {}};
  work.results = {kMaxBoxThreads, [&](const auto& visit) {
    for (const Side* side : KeptSides(box)) visit(side->extent, side->pitch, side->output_stride);
  }};
  for (const Side& side : box) {
    work.tiles.add(side);
    if (!side.is_reduced) continue;
    const auto step = static_cast<unsigned>(side.output_stride);
    for (unsigned index = 0; index < length;) {
      for (int place = 0; place < static_cast<int>(side.extent); ++place) {
        for (unsigned same = 0; same < step; ++same) work.offsets[index++] += place * side.pitch;
      }
    }
  }
  if (!work.tiles.is_countable()) return cudaErrorInvalidValue;
  const cudaLaunchConfig_t config{work.tiles.boxes(), kMaxBoxThreads, box.bytes, stream, nullptr, 0};
  return cudaLaunchKernelEx(&config, reduce_short_boxes<Reducer, Outputs>, work);
}

}  // namespace reduction_lab::detail
