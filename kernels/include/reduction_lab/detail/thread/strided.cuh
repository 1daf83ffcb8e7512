// A thread's part of one column of a strided reduction.
#pragma once

#include <reduction_lab/detail/arch/cache.cuh>
#include <reduction_lab/detail/layout.cuh>
#include <reduction_lab/detail/thread/vectors.cuh>
#include <reduction_lab/detail/tuning/shape.hpp>

namespace reduction_lab::detail {

template <unsigned Bytes>
using UnitOf = std::conditional_t<
    Bytes == 16, uint4,
    std::conditional_t<
        Bytes == 8, uint2,
        std::conditional_t<Bytes == 4, unsigned,
                           std::conditional_t<Bytes == 2, unsigned short, unsigned char>>>>;

// How many neighbouring results a thread can take, if their accumulators may fill `bytes`.
template <typename Reducer>
constexpr unsigned width_within(std::size_t bytes) {
  unsigned results = kVectorLength<InputOf<Reducer>>;
  while (results > 1 && results * sizeof(AccumulatorOf<Reducer>) > bytes) results /= 2;
  return results;
}

// One load takes one element, or neighbours that go to different results, or to the same one.
enum class Vectors { none, across_results, within_result };

template <typename Reducer, Vectors Along>
struct Column {
  using Element = InputOf<Reducer>;
  using Accumulator = AccumulatorOf<Reducer>;

  static constexpr unsigned kWidth =
      Along == Vectors::across_results ? width_within<Reducer>(kMaxAccumulatorBytes) : 1;
  static constexpr unsigned kLength =
      Along == Vectors::within_result ? kVectorLength<Element> : kWidth;
  static constexpr unsigned kBytes = kLength * sizeof(Element);
  static constexpr unsigned kLoads = kBytes < 8 ? 2 * kItemsPerThread : kItemsPerThread;
  using Unit = UnitOf<kBytes>;
  struct Unpacked {
    Element at[kLength];
  };

  Accumulator results[kWidth];

  __device__ explicit Column(const Reducer& reducer) {
    for (Accumulator& result : results) result = detail::identity_of(reducer);
  }

  // Takes the steps first + j * stride + k * lanes that are below `end`, with k below kLoads.
  //
  // The next batch is requested first, so that it arrives while the one before it is combined. A
  // scalar accumulator with vector loads goes without, since only two blocks would then fit an SM.
  __device__ __forceinline__ void add(const Reducer& reducer, const Element* start,
                                      const Walk& steps, std::uint64_t first, unsigned lanes,
                                      unsigned stride, std::uint64_t end) {
    if constexpr (kIsCostlyToCombine<Reducer> || Along == Vectors::none) {
      Batch held{};
#pragma unroll 1
      for (; first < end || held.left > 0; first += stride) {
        const Batch next = first < end ? load(start, steps, first, lanes, end) : Batch{};
        if (held.left > 0) add_batch(reducer, held, first - stride, lanes);
        held = next;
      }
    } else {
#pragma unroll 1
      for (; first < end; first += stride) {
        add_batch(reducer, load(start, steps, first, lanes, end), first, lanes);
      }
    }
  }

 private:
  struct Batch {
    Unit loaded[kLoads];
    unsigned left;  // loaded[k] lies inside the column if k * lanes is less than this
  };

  static __device__ __forceinline__ Batch load(const Element* start, const Walk& steps,
                                               std::uint64_t first, unsigned lanes,
                                               std::uint64_t end) {
    Batch batch{{}, static_cast<unsigned>(min(end - first, std::uint64_t{kLoads} * lanes))};
    const auto load_all = [&](auto offset_of) {
#pragma unroll
      for (unsigned k = 0; k < kLoads; ++k) {
        const auto* unit = reinterpret_cast<const Unit*>(start + offset_of(k));
        if (k * lanes < batch.left) batch.loaded[k] = PlainLoad{}(unit);
      }
    };
    if (steps.rank == 1) {
      const std::int64_t stride = steps.at[0].stride;
      load_all([&](unsigned k) { return std::int64_t(first) * stride + k * (lanes * stride); });
    } else if (steps.rank == 2) {
      TwoAxisCursor cursor(steps, first, lanes);
      load_all([&](unsigned) { return cursor.next(); });
    } else {
      load_all([&](unsigned k) { return steps.offsets_of(first + k * lanes).input; });
    }
    return batch;
  }

  __device__ __forceinline__ void add_batch(const Reducer& reducer, Batch batch,
                                            std::uint64_t first, unsigned lanes) {
    if constexpr (Along == Vectors::within_result) {
      results[0] = detail::add_vectors(reducer, results[0], batch.loaded, first * kLength, lanes,
                                       batch.left);
    } else {
      add_across(reducer, batch.loaded, first, lanes, batch.left);
    }
  }

  // Each element of a load goes to a result of its own.
  __device__ __forceinline__ void add_across(const Reducer& reducer, Unit (&loaded)[kLoads],
                                             std::uint64_t first, unsigned lanes, unsigned left) {
    const auto unpacked = [&](unsigned k) { return detail::bit_cast<Unpacked>(loaded[k]); };
    if ((kLoads - 1) * lanes < left) {
#pragma unroll
      for (unsigned i = 0; i < kWidth; ++i) {
        Element values[kLoads];
#pragma unroll
        for (unsigned k = 0; k < kLoads; ++k) values[k] = unpacked(k).at[i];
        results[i] = reducer.combine(results[i], detail::lift_all(reducer, values, first, lanes));
      }
      return;
    }
    // For a struct, the loop stays rolled and moves the loads up, to keep this rarer code short.
#pragma unroll(kIsCostlyToCombine<Reducer> ? 1 : kLoads)
    for (unsigned k = 0, step = 0; k < kLoads - 1; ++k, step += lanes) {
      if (step >= left) break;
#pragma unroll
      for (unsigned i = 0; i < kWidth; ++i) {
        results[i] = reducer.combine(results[i], reducer.lift(unpacked(0).at[i], first + step));
      }
#pragma unroll
      for (unsigned later = 1; later < kLoads; ++later) loaded[later - 1] = loaded[later];
    }
  }
};

}  // namespace reduction_lab::detail
