// How a strided reduction is divided among threads and blocks. The rules are the same on any card.
#pragma once

#include <cstdint>
#include <reduction_lab/detail/tuning/shape.hpp>

namespace reduction_lab::detail {

inline constexpr unsigned kStridedThreads = 256;
inline constexpr unsigned kLargeCardSms = 128;
inline constexpr unsigned kLineBytes = 128;    // that neighbouring threads should read together
inline constexpr unsigned kMaxCollected = 16;  // partial results for each thread of a collector
inline constexpr unsigned kMinInnerLanes = 8;
inline constexpr unsigned kFewTiles = 8;

// The work, seen as a matrix. A column is reduced, and is `width` results wide.
struct StridedWork {
  std::uint64_t columns;
  std::uint64_t steps;          // the loads in one column
  std::uint64_t inner_columns;  // that are evenly spaced in memory
  bool steps_are_inner;         // if steps lie closer together than columns do
  unsigned width;
  unsigned column_bytes;  // of one load
  unsigned loads;         // that a thread has in flight
  unsigned words;         // of a partial result
  unsigned blocks_per_sm;
};

struct StridedShape {
  unsigned columns;  // of one block
  unsigned lanes;    // the threads of a block that share a column
  unsigned splits;   // the blocks that share a column
  bool lanes_are_neighbours;
};

constexpr unsigned lanes_for(std::uint64_t steps) {
  unsigned lanes = 1;
  while (lanes < steps && lanes < kStridedThreads) lanes *= 2;
  return lanes;
}

constexpr StridedShape strided_shape(const StridedWork& work) {
  // A short column gets few lanes, so that each still has all of its loads in flight.
  unsigned lanes = lanes_for(divide_up(work.steps, work.loads));
  std::uint64_t columns = 1;
  if (work.steps_are_inner) {
    lanes = std::max(lanes, std::min(lanes_for(work.steps), kMinInnerLanes));
  } else {
    columns = std::min(kLineBytes / work.column_bytes, 2 * kWarp);
    // One block collects all the splits of a tile. Narrower tiles give that work to more blocks.
    if (work.columns < kFewTiles * columns) columns /= 2;
    if (work.inner_columns < 2 * columns) columns = work.inner_columns;
  }
  columns = std::min(std::max<std::uint64_t>(columns, kStridedThreads / lanes), work.columns);
  lanes = kStridedThreads / static_cast<unsigned>(columns);

  const std::uint64_t tiles = divide_up(work.columns, columns);
  const std::uint64_t results = columns * work.width;
  const std::uint64_t slots_of_tile = std::max<std::uint64_t>(kMaxBlocks / tiles, 1);
  const auto splits = std::min<std::uint64_t>(
      {std::uint64_t{kLargeCardSms} * work.blocks_per_sm / tiles,
       divide_up(work.steps, std::size_t{lanes} * work.loads),
       (slots_of_tile - 1) / (results * work.words), kMaxCollected * (kStridedThreads / results)});
  return {static_cast<unsigned>(columns), lanes,
          static_cast<unsigned>(std::max<std::uint64_t>(splits, 1)), work.steps_are_inner};
}

}  // namespace reduction_lab::detail
