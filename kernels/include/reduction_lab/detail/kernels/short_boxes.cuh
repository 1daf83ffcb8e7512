// Results of a few elements each, in any layout.
//
// A block copies one box, which has all the elements of its results. A thread then takes one result
// at a time, so the bits of a result follow from its elements and their order alone.
#pragma once

#include <reduction_lab/detail/box/copy.cuh>
#include <reduction_lab/detail/thread/batches.cuh>
#include <reduction_lab/detail/tuning/short_boxes.hpp>

namespace reduction_lab::detail {

inline constexpr int kShortBatch = 8;

template <typename Reducer, typename Outputs>
struct ShortBoxes {
  Outputs outputs;
  Reducer reducer;
  int length;
  BoxCopy<InputOf<Reducer>> copy;
  Sweep results;
  Tiling tiles;
  int offsets[kMaxShortLength];  // in shared memory, from a result's first element to each other
};

// Lifts `Count` elements of the result that starts at `first`, from the element `done` on.
template <int Count, typename Reducer, typename Outputs>
__device__ __forceinline__ auto lift_listed(const ShortBoxes<Reducer, Outputs>& work,
                                            const char* first, int done) {
  const auto element = [&](int k) {
    return *reinterpret_cast<const InputOf<Reducer>*>(first + work.offsets[done + k]);
  };
  return detail::lift_batch<Count>(work.reducer, element, done, 1);
}

// Adds whole batches from the element `done` on, and then ever smaller ones.
template <int Count, typename Work, typename Accumulator>
__device__ __forceinline__ Accumulator add_listed(const Work& work, const char* first,
                                                  Accumulator all, int done) {
#pragma unroll 1
  while (done + Count <= work.length) {
    all = work.reducer.combine(all, detail::lift_listed<Count>(work, first, done));
    done += Count;
    if constexpr (Count < kShortBatch) break;
  }
  if constexpr (Count > 1) all = detail::add_listed<Count / 2>(work, first, all, done);
  return all;
}

// The shortest results leave no time for a loop or a choice, so each such length has its own code.
// `store_each` takes the length, and the function that reduces one result.
template <int Length, typename Work, typename StoreEach>
__device__ __forceinline__ void store_by_length(const Work& work, const StoreEach& store_each) {
  if constexpr (Length == 1) {
    store_each(work.length, [&](const char* first) {
      if (work.length < kShortBatch) {
        return work.length == 0 ? detail::identity_of(work.reducer)
                                : detail::lift_listed<1>(work, first, 0);
      }
      return detail::add_listed<kShortBatch>(
          work, first, detail::lift_listed<kShortBatch>(work, first, 0), kShortBatch);
    });
  } else if (work.length == Length) {
    store_each(Length,
               [&](const char* first) { return detail::lift_listed<Length>(work, first, 0); });
  } else {
    detail::store_by_length<Length - 1>(work, store_each);
  }
}

template <typename Reducer, typename Outputs>
static __global__ void __launch_bounds__(kBoxThreads, 4)
    reduce_short_boxes(const ShortBoxes<Reducer, Outputs> work) {
  extern __shared__ Vector reduction_lab_boxes[];
  const Tiling::Origin origin = work.tiles.origin_of(blockIdx.x);
  char* buffer = reinterpret_cast<char*>(reduction_lab_boxes);
  const char* box = buffer + work.copy.start(work.copy.first_place(), origin.input, buffer);
  __pipeline_commit();
  const BoxWalk::Place own = work.results.first_place();
  __pipeline_wait_prior(0);
  __syncthreads();
  detail::store_by_length<kShortBatch>(work, [&](unsigned length, const auto& reduce) {
    work.results.for_each(own, box, origin.output, [&](const char* first, std::int64_t place) {
      work.outputs.store(place, work.reducer.finalize(reduce(first), length));
    });
  });
}

template <typename Reducer, typename Outputs>
static cudaError_t launch_short_boxes(const Layout<InputOf<Reducer>>& layout, Outputs outputs,
                                      const Reducer& reducer, cudaStream_t stream) {
  Box box = short_box(Box(layout), layout.kept.positions());
  const auto length = static_cast<unsigned>(layout.reduced.positions());
  const Sweep results(kBoxThreads, [&](const auto& visit) {
    for (const Side* side : KeptSides(box)) visit(side->extent, side->pitch, side->output_stride);
  });
  ShortBoxes<Reducer, Outputs> work{
      outputs, reducer, static_cast<int>(length), {box, layout.memory, kBoxThreads}, results,
      {},      {}};
  for (const Side& side : box) {
    work.tiles.add(side);
    const auto step = static_cast<unsigned>(side.output_stride);
    for (unsigned index = 0; side.is_reduced && index < length; ++index) {
      work.offsets[index] += static_cast<int>(index / step % side.extent) * side.pitch;
    }
  }
  if (!work.tiles.is_countable()) return cudaErrorInvalidValue;
  const cudaLaunchConfig_t config{work.tiles.boxes(), kBoxThreads, box.bytes, stream, nullptr, 0};
  return cudaLaunchKernelEx(&config, reduce_short_boxes<Reducer, Outputs>, work);
}

}  // namespace reduction_lab::detail
