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

// How a row is read if it is no whole number of vectors. With loads of two bytes, a reducer with a
// struct accumulator would have too few bytes in flight.
template <typename Reducer>
inline constexpr Step kRaggedStep =
    sizeof(InputOf<Reducer>) < 4 ? Step::realigned_vector
                                                             : Step::element;

// Realigning takes many instructions, so few lanes with many vectors each do best.
#define KNOB inline unsigned
KNOB kRealignEach = 24;
KNOB kRealignLanes = 64;
KNOB kCostlyEach = 1;
KNOB kCostlyNarrow = 1;
KNOB kRaggedLanes = 1024;
KNOB kRaggedEach = 1;
KNOB kCheapLanes = 1024;
KNOB kCostlyRounds = 2;
inline RowShape realigned_row_shape(std::size_t vectors) {
  const unsigned kEach = kRealignEach;
  unsigned lanes = vectors < 16 ? 1 : 4;
  while (lanes * kEach < vectors && lanes < kRealignLanes) lanes *= 2;
  // Each thread of the block that combines the chunks takes at most one of them.
  if (divide_up(vectors, std::size_t{lanes} * kEach) > lanes) lanes = kChunkLanes;
  const std::size_t chunks = divide_up(vectors, std::size_t{lanes} * kEach);
  return {lanes, static_cast<unsigned>(std::clamp<std::size_t>(chunks, 1, lanes))};
}

// Such a row goes to one thread of reduce_short_boxes.
template <typename Reducer>
constexpr bool is_short_row(std::size_t length) {
  return length == 0 || (length <= kMaxShortSegment && length % kVectorLength<InputOf<Reducer>> != 0);
}

template <typename Reducer>
inline RowShape row_shape(std::size_t length) {
  constexpr std::size_t kLength = kVectorLength<InputOf<Reducer>>;
  const bool by_vectors = length % kLength == 0;
  if (!by_vectors && kRaggedStep<Reducer> == Step::realigned_vector) {
    return realigned_row_shape(length / kLength);
  }
  const std::size_t steps = by_vectors ? length / kLength : length;
  const std::size_t at_once = by_vectors ? kStepsAtOnce<Step::vector> : kStepsAtOnce<Step::element>;
  // A struct takes more registers, so a block of 1024 threads would have its SM to itself. It also
  // takes longer to combine, so a lane needs more elements to pay for that.
  constexpr bool kCostly = kIsCostlyToCombine<Reducer>;
  const std::size_t max_lanes = kCostly ? kChunkLanes : by_vectors ? kCheapLanes : kRaggedLanes;
  const std::size_t rounds = !kCostly ? 1 : !by_vectors ? 4 : kLength > 4 ? kCostlyRounds : kCostlyRounds / 2;
  if (steps > 2 * max_lanes * at_once * rounds) {
    const std::size_t chunks = divide_up(steps, kChunkLanes * at_once * rounds);
    // With a struct, each thread of the block that combines the chunks takes at most one of them.
    const std::size_t max_chunks = kCostly ? kChunkLanes : kMaxChunks;
    return {kChunkLanes, static_cast<unsigned>(std::min(chunks, max_chunks))};
  }
  const std::size_t each = steps <= kWarp ? (kCostly ? kCostlyNarrow : 1) : at_once * (!by_vectors ? kRaggedEach : kCostly ? kCostlyEach : 1);
  unsigned lanes = 1;
  while (lanes * each < steps && lanes < max_lanes) lanes *= 2;
  return {lanes, 1};
}

}  // namespace reduction_lab::detail
