// How a row is divided among threads and blocks. It follows from the row's length and types alone.
#pragma once

#include <reduction_lab/detail/grid/slot.cuh>
#include <reduction_lab/detail/thread/segment.cuh>

namespace reduction_lab::detail {

inline constexpr unsigned kMaxChunks = 512;
inline constexpr unsigned kChunkLanes = 256;

struct RowShape {
  unsigned lanes;   // a power of two; more than a warp are a whole block
  unsigned chunks;  // the blocks of a row
};

constexpr bool is_valid(RowShape shape) {
  const bool power_of_two = shape.lanes > 0 && (shape.lanes & (shape.lanes - 1)) == 0;
  return power_of_two && shape.lanes <= kMaxThreads && shape.chunks >= 1 &&
         shape.chunks <= (shape.lanes > kWarp ? kMaxChunks : 1);
}

#define KNOB inline unsigned
KNOB kMaxBoxRowBytes = 16384;
KNOB kCheapEach = 8;
KNOB kCostlyEach = 24;
KNOB kWarpSteps = 768;
KNOB kBoxCheap = 0;

// A row that is no whole number of vectors goes to the kernels for boxes, if it fits in one. Wide
// elements that are cheap to combine do better with direct loads, unless the row is short.
template <typename Reducer>
inline bool row_suits_boxes(std::size_t length) {
  using Element = InputOf<Reducer>;
  if (length % kVectorLength<Element> == 0) return length == 0;
  const bool is_wide_and_cheap = sizeof(Element) >= 4 && !kIsCostlyToCombine<Reducer> && !kBoxCheap;
  return length <= (is_wide_and_cheap ? kMaxShortSegment : kMaxBoxRowBytes / sizeof(Element));
}

// How any other such row is read. Narrow loads would have too few bytes in flight.
template <typename Reducer>
inline constexpr Step kRaggedStep = sizeof(InputOf<Reducer>) < 4 ? Step::realigned_vector : Step::element;

// Realigning takes many instructions, and so does a struct. With both, a lane takes many vectors.
inline RowShape realigned_row_shape(std::size_t vectors, bool is_costly) {
  const unsigned each = is_costly ? kCostlyEach : kCheapEach;
  unsigned lanes = kWarp;
  while (lanes * each < vectors && lanes < (is_costly ? 2 * kWarp : kChunkLanes)) lanes *= 2;
  // Each thread of the block that combines the chunks takes at most one of them.
  if (divide_up(vectors, std::size_t{lanes} * each) > lanes) lanes = kChunkLanes;
  const std::size_t chunks = divide_up(vectors, std::size_t{lanes} * each);
  return {lanes, static_cast<unsigned>(std::clamp<std::size_t>(chunks, 1, lanes))};
}

template <typename Reducer>
inline RowShape row_shape(std::size_t length) {
  constexpr std::size_t kLength = kVectorLength<InputOf<Reducer>>;
  constexpr bool kCostly = kIsCostlyToCombine<Reducer>;
  const bool by_vectors = length % kLength == 0;
  if (!by_vectors && kRaggedStep<Reducer> == Step::realigned_vector) {
    return realigned_row_shape(length / kLength, kCostly);
  }
  const std::size_t steps = by_vectors ? length / kLength : length;
  const std::size_t at_once = by_vectors ? kStepsAtOnce<Step::vector> : kStepsAtOnce<Step::element>;
  // A struct takes more registers, so a block of 1024 threads would have its SM to itself. It also
  // takes longer to combine, so a lane needs more elements to pay for that.
  const std::size_t block_lanes = kCostly || !by_vectors ? kChunkLanes : kMaxThreads;
  const std::size_t rounds = !kCostly ? 1 : !by_vectors ? 4 : kLength > 4 ? 2 : 1;
  if (steps > 2 * block_lanes * at_once * rounds) {
    const std::size_t chunks = divide_up(steps, kChunkLanes * at_once * rounds);
    // With a struct, each thread of the block that combines the chunks takes at most one of them.
    const std::size_t max_chunks = kCostly ? kChunkLanes : kMaxChunks;
    return {kChunkLanes, static_cast<unsigned>(std::min(chunks, max_chunks))};
  }
  const std::size_t max_lanes = kCostly && steps <= kWarpSteps ? kWarp : block_lanes;
  const std::size_t each = steps <= (kCostly ? 2 : kWarp) ? 1 : at_once;
  unsigned lanes = steps > kBatch ? 2 : 1;
  while (lanes * each < steps && lanes < max_lanes) lanes *= 2;
  return {lanes, 1};
}

}  // namespace reduction_lab::detail
