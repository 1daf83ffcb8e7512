// From a tuning table and an input size to a launch.
#pragma once

#include <algorithm>
#include <cstddef>

namespace reduction_lab::detail {

inline constexpr int kLoadsInFlight = 4;
inline constexpr unsigned kMostBlocks = 32768;
inline constexpr unsigned kMostClusterBlocks = 8;  // the largest that every card must launch
inline constexpr int kClusterArchitecture = 90;

struct Tuning {
  unsigned threads;
  unsigned most_blocks;
  bool cluster;
};

struct TuningRow {
  int architecture;         // 0 for any card without rows of its own
  std::size_t up_to_bytes;  // 0 for no limit
  Tuning tuning;
};

inline constexpr TuningRow kTuningTable[] = {
#include <reduction_lab/tuning_table.inc>
};

constexpr bool is_valid(Tuning tuning) {
  return tuning.threads >= 64 && tuning.threads <= 1024 && tuning.threads % 32 == 0 &&
         tuning.most_blocks >= 1 &&
         tuning.most_blocks <= (tuning.cluster ? kMostClusterBlocks : kMostBlocks);
}

constexpr bool is_valid_table() {
  bool has_default = false;
  for (const TuningRow& row : kTuningTable) {
    if (!is_valid(row.tuning)) return false;
    if (row.tuning.cluster && row.architecture < kClusterArchitecture) return false;
    has_default |= row.architecture == 0 && row.up_to_bytes == 0;
  }
  return has_default;
}
static_assert(is_valid_table(), "tuning_table.inc has an impossible row, or no unlimited default");

constexpr Tuning tuning_for(int architecture, std::size_t bytes) {
  for (const int wanted : {architecture, 0}) {
    for (const TuningRow& row : kTuningTable) {
      if (row.architecture == wanted && (row.up_to_bytes == 0 || bytes <= row.up_to_bytes)) {
        return row.tuning;
      }
    }
  }
  return {};
}

enum class Finish { block, cluster, ticket };

struct Shape {
  unsigned threads;
  unsigned blocks;
  unsigned block_vectors;
  Finish finish;
};

constexpr Shape shape_for(Tuning tuning, std::size_t bytes) {
  const auto divide_up = [](std::size_t a, std::size_t b) { return (a + b - 1) / b; };
  const std::size_t tile = std::size_t{tuning.threads} * kLoadsInFlight;
  const std::size_t tiles = std::max<std::size_t>(1, divide_up(bytes, tile * 16));
  // A block counts its vectors in 32 bits, whatever the table asks for.
  const std::size_t rounds = std::min(divide_up(tiles, tuning.most_blocks), (1U << 31) / tile);
  const auto blocks = static_cast<unsigned>(divide_up(tiles, rounds));
  const bool cluster = tuning.cluster && blocks <= kMostClusterBlocks;
  const Finish finish = blocks == 1 ? Finish::block : cluster ? Finish::cluster : Finish::ticket;
  return {tuning.threads, blocks, static_cast<unsigned>(rounds * tile), finish};
}

}  // namespace reduction_lab::detail
