// How the columns of matrices are divided among threads and blocks. The rules are the same on any
// card.
#pragma once

#include <cstdint>
#include <reduction_lab/detail/tuning/shape.hpp>

namespace reduction_lab::detail {

inline constexpr unsigned kMinColumnRows = 16;
inline constexpr unsigned kMinLaneRows = 8;
inline constexpr std::uint64_t kMinSplitRows = 256;
inline constexpr std::uint64_t kMaxUnsplitRows = 4 * kMinSplitRows;
inline constexpr unsigned kMaxCostlySplitTiles = kLargeCardSms * 3 / 4;
inline constexpr unsigned kMaxColumnThreads = 512;
inline constexpr unsigned kColumnGridThreads = 640 * kLargeCardSms;  // enough to keep memory busy
inline constexpr unsigned kHeavyGridThreads = 2 * kMaxColumnThreads * kHopperSms;
inline constexpr unsigned kMaxMatrices = 65535;  // the limit of a grid's third dimension

struct ColumnWork {
  std::uint64_t matrices;
  std::uint64_t rows;
  std::uint64_t columns;
  unsigned width;  // the columns of one thread
  unsigned words;  // of a partial result
  bool is_costly;  // to combine
  bool is_heavy;   // costly, and with elements of 2 bytes; it needs a higher occupancy
};

// All but `splits` are powers of two. A tile has 32 columns or more, and no more than its threads.
struct ColumnShape {
  unsigned across;  // the threads side by side in a row, which are at most a warp
  unsigned lanes;   // the threads of a block that share a column
  unsigned splits;  // the blocks that share a column
};

// Whether tiles that are `across` threads wide would be at most one fifth padding.
constexpr bool pads_little(const ColumnWork& work, unsigned across) {
  const std::uint64_t tile = std::uint64_t{across} * work.width;
  return 4 * divide_up(work.columns, tile) * tile <= 5 * work.columns;
}

// Joining blocks takes over a microsecond, so only few and tall tiles are split.
constexpr unsigned column_splits(const ColumnWork& work, std::uint64_t tiles,
                                 std::uint64_t results) {
  const unsigned few_tiles = work.is_costly ? kMaxCostlySplitTiles : kLargeCardSms / 2;
  if (tiles > few_tiles || work.rows <= kMaxUnsplitRows) return 1;
  // blocks / tiles rounds down. With many tiles, aiming for two blocks on an SM leaves fewer idle.
  const bool are_many = tiles > (work.is_heavy ? 2 : kLargeCardSms / 5);
  const unsigned blocks = are_many ? 2 * kLargeCardSms : kLargeCardSms;
  const std::uint64_t in_workspace = (kMaxBlocks / tiles - 1) / (results * work.words);
  const std::uint64_t splits =
      std::min({blocks / tiles, work.rows / (kMinSplitRows * work.words), in_workspace});
  return static_cast<unsigned>(std::max<std::uint64_t>(splits, 1));
}

constexpr ColumnShape column_shape(const ColumnWork& work) {
  const auto tiles = [&](unsigned across) {
    return work.matrices * divide_up(work.columns, std::size_t{across} * work.width);
  };
  unsigned across = std::max(kWarp / work.width, 8U);
  if (work.rows > kMaxUnsplitRows) {
    const unsigned columns = across * work.width;
    // One block combines the partial results of a tile. Halving a lone tile gives that work to two.
    const bool should_halve = columns == 2 * kWarp && tiles(across) == 1;
    // A struct accumulator is faster with 64 columns than with 32, where the tiles are split.
    const bool should_double = work.is_costly && columns == kWarp && across < kWarp &&
                               tiles(across) <= kMaxCostlySplitTiles && tiles(2 * across) > 2 &&
                               pads_little(work, 2 * across);
    if (should_halve) across /= 2;
    if (should_double) across *= 2;
  }
  const unsigned splits = column_splits(work, tiles(across), std::uint64_t{across} * work.width);

  // More lanes fill the card, but a lane needs enough rows to pay for combining it.
  const unsigned in_grid = work.is_heavy ? kHeavyGridThreads : kColumnGridThreads;
  const std::uint64_t threads =
      std::min<std::uint64_t>(in_grid / (tiles(across) * splits), kMaxColumnThreads);
  unsigned lanes = std::max(work.width, 2U);
  while (std::uint64_t{2} * lanes * across <= threads &&
         std::uint64_t{2} * lanes * kMinLaneRows * splits <= work.rows) {
    lanes *= 2;
  }

  // A small block is widened to at most 256 threads. Each doubling must leave a tile for every SM,
  // and may add at most an eighth in padding.
  while (splits == 1 && across < kWarp && 2 * across * std::max(lanes, 2 * work.width) <= 256 &&
         tiles(2 * across) >= kLargeCardSms && 16 * tiles(2 * across) <= 9 * tiles(across)) {
    across *= 2;
  }
  return {across, lanes, splits};
}

// Boxes do better on many short columns, and where the tiles would have much padding.
constexpr bool suits_columns(const ColumnWork& work) {
  constexpr std::uint64_t kManyResults = 65536;
  if (work.rows < kMinColumnRows || work.rows > INT32_MAX || work.columns < kWarp ||
      work.columns > INT32_MAX || work.matrices > kMaxMatrices) {
    return false;
  }
  if (work.rows <= 64 && work.matrices * work.columns >= kManyResults) return false;
  return pads_little(work, column_shape(work).across);
}

}  // namespace reduction_lab::detail
