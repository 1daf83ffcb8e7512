// How a row is divided among threads and blocks. It follows from the row's length and types alone.
#pragma once

#include <reduction_lab/detail/grid/slot.cuh>
#include <reduction_lab/detail/thread/segment.cuh>

namespace reduction_lab::detail {

inline constexpr unsigned kMaxChunks = 512;
inline constexpr unsigned kChunkLanes = 256;
inline constexpr unsigned kShortRowBytes = 512;
inline constexpr unsigned kMaxBoxRowBytes = 8192;
inline constexpr unsigned kMaxWarpSteps = 768;  // up to which a warp is enough for a struct

struct RowShape {
  unsigned lanes;   // a power of two; more than a warp are a whole block
  unsigned chunks;  // the blocks of a row
};

constexpr bool is_valid(RowShape shape) {
  const bool power_of_two = shape.lanes > 0 && (shape.lanes & (shape.lanes - 1)) == 0;
  return power_of_two && shape.lanes <= kMaxThreads && shape.chunks >= 1 &&
         shape.chunks <= (shape.lanes > kWarp ? kMaxChunks : 1);
}

// A row is ragged if its length is not a whole number of vectors. A short ragged row goes to the
// kernels for boxes. So does a longer one, if reading it directly would take many instructions for
// each byte. Empty rows go there too.
template <typename Reducer>
constexpr bool row_suits_boxes(std::size_t length) {
  using Element = InputOf<Reducer>;
  if (length % kVectorLength<Element> == 0) return length == 0;
  const bool loads_cheaply =
      kIsExact<Reducer> || (sizeof(Element) >= 4 && !kIsCostlyToCombine<Reducer>);
  return length <= (loads_cheaply ? kShortRowBytes : kMaxBoxRowBytes) / sizeof(Element);
}

// How the other ragged rows are read. Aligned vectors are fastest, but the order of the operations
// then depends on the row's address, which only an exact reducer can allow. Elements of under 4
// bytes are not loaded singly, because too few bytes would be in flight.
template <typename Reducer>
inline constexpr Step kRaggedStep = kIsExact<Reducer>              ? Step::inner_vector
                                    : sizeof(InputOf<Reducer>) < 4 ? Step::realigned_vector
                                                                   : Step::element;

// Realigning takes many instructions, and so does combining a struct. These rows are therefore
// fastest with few lanes, each of which takes many vectors.
constexpr RowShape realigned_row_shape(std::size_t vectors, bool is_costly) {
  constexpr unsigned kNarrowLanes = 2 * kWarp;
  constexpr std::size_t kBlockVectors = std::size_t{kChunkLanes} * kItemsPerThread;
  if (vectors <= 2 * kBlockVectors) {
    const unsigned lanes = vectors > kBlockVectors ? 2 * kNarrowLanes : kNarrowLanes;
    return {is_costly ? 2 * lanes : lanes, 1};
  }
  const std::size_t narrow = divide_up(vectors, std::size_t{kNarrowLanes} * 3 * kItemsPerThread);
  if (is_costly && narrow <= kNarrowLanes) return {kNarrowLanes, static_cast<unsigned>(narrow)};
  // Each thread of the block that combines the chunks takes at most one of them.
  const std::size_t chunks = divide_up(vectors, kBlockVectors * (is_costly ? 2 : 1));
  return {kChunkLanes, static_cast<unsigned>(std::min<std::size_t>(chunks, kChunkLanes))};
}

template <typename Reducer>
constexpr RowShape row_shape(std::size_t length) {
  constexpr std::size_t kLength = kVectorLength<InputOf<Reducer>>;
  constexpr bool kCostly = kIsCostlyToCombine<Reducer>;
  const bool by_vectors = length % kLength == 0 || kRaggedStep<Reducer> == Step::inner_vector;
  if (!by_vectors && kRaggedStep<Reducer> == Step::realigned_vector) {
    return realigned_row_shape(length / kLength, kCostly);
  }
  const std::size_t steps = by_vectors ? length / kLength : length;
  const std::size_t at_once = by_vectors ? kStepsAtOnce<Step::vector> : kStepsAtOnce<Step::element>;
  // A struct takes more registers, so a block of 1024 threads would have its SM to itself. It also
  // takes longer to combine, so a lane needs more elements to pay for that.
  const std::size_t block_lanes = kCostly || !by_vectors ? kChunkLanes : kMaxThreads;
  const std::size_t rounds = !kCostly ? 1 : !by_vectors ? 4 : kLength > 4 ? 2 : 1;
  if (steps > (by_vectors || kCostly ? 2 : 4) * block_lanes * at_once * rounds) {
    const std::size_t chunks = divide_up(steps, kChunkLanes * at_once * rounds);
    // With a struct, each thread of the block that combines the chunks should take only one of
    // them. The longest rows need more chunks, because a chunk counts its steps in 31 bits.
    const bool fit_fewer = steps <= std::size_t{kChunkLanes} << 31;
    const std::size_t max_chunks = kCostly && fit_fewer ? kChunkLanes : kMaxChunks;
    return {kChunkLanes, static_cast<unsigned>(std::min(chunks, max_chunks))};
  }
  std::size_t max_lanes = kCostly && steps <= kMaxWarpSteps ? kWarp : block_lanes;
  if (max_lanes == kMaxThreads && steps <= kMaxThreads * at_once) max_lanes /= 2;
  // A lane takes one step only where that leaves no lane idle, and few rounds of combining. Single
  // elements are cheap only in whole batches, so a lane takes several of those.
  const bool is_narrow = steps <= (kCostly ? 2 : kWarp) && (steps & (steps - 1)) == 0;
  const std::size_t vectors = is_narrow ? 1 : kCostly || steps > kWarp ? at_once : kBatch;
  const std::size_t each = by_vectors ? vectors : 3 * at_once;
  unsigned lanes = steps > kBatch ? 2 : 1;
  while (lanes * each < steps && lanes < max_lanes) lanes *= 2;
  return {lanes, 1};
}

}  // namespace reduction_lab::detail
