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
    kIsCostlyToCombine<Reducer> && kIsHalf<InputOf<Reducer>> ? Step::realigned_vector
                                                             : Step::element;

// Realigning takes many instructions, so few lanes with many vectors each do best.
constexpr RowShape realigned_row_shape(std::size_t vectors) {
  constexpr unsigned kEach = 3 * kItemsPerThread;
  unsigned lanes = vectors < 16 ? 1 : 4;
  while (lanes * kEach < vectors && lanes < 2 * kWarp) lanes *= 2;
  // Each thread of the block that combines the chunks takes at most one of them.
  if (divide_up(vectors, std::size_t{lanes} * kEach) > lanes) lanes = kChunkLanes;
  const std::size_t chunks = divide_up(vectors, std::size_t{lanes} * kEach);
  return {lanes, static_cast<unsigned>(std::clamp<std::size_t>(chunks, 1, lanes))};
}

template <typename Reducer>
constexpr RowShape row_shape(std::size_t length) {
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
  const std::size_t max_lanes = kCostly ? kChunkLanes : kMaxThreads;
  const std::size_t rounds = !kCostly ? 1 : !by_vectors ? 4 : kLength > 4 ? 2 : 1;
  if (steps > 2 * max_lanes * at_once * rounds) {
    const std::size_t chunks = divide_up(steps, kChunkLanes * at_once * rounds);
    // With a struct, each thread of the block that combines the chunks takes at most one of them.
    const std::size_t max_chunks = kCostly ? kChunkLanes : kMaxChunks;
    return {kChunkLanes, static_cast<unsigned>(std::min(chunks, max_chunks))};
  }
  const std::size_t each = steps <= kWarp ? 1 : at_once;
  unsigned lanes = 1;
  while (lanes * each < steps && lanes < max_lanes) lanes *= 2;
  return {lanes, 1};
}

}  // namespace reduction_lab::detail
