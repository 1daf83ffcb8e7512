// From a tuning table and an input size to a launch.
#pragma once

#include <algorithm>
#include <cstddef>

namespace reduction_lab::detail {

inline constexpr unsigned kWarp = 32;
inline constexpr unsigned kMinThreads = 128;
inline constexpr unsigned kMaxThreads = 1024;
inline constexpr unsigned kMaxBlocks = 32768;
inline constexpr unsigned kMaxSlots = 65024;  // for partial results, in a workspace of 1 MiB
inline constexpr unsigned kLargeCardSms = 128;
inline constexpr unsigned kHopperSms = 132;
inline constexpr unsigned kMaxClusterBlocks = 8;  // the largest that every card must launch
inline constexpr int kClusterArchitecture = 90;
inline constexpr unsigned kBatch = 4;  // a thread's 16-byte loads in flight in a small call
inline constexpr unsigned kItemsPerThread = 2 * kBatch;  // and in a large one

constexpr std::size_t divide_up(std::size_t a, std::size_t b) { return (a + b - 1) / b; }

struct Tuning {
  unsigned threads;
  unsigned max_blocks;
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
  const bool power_of_two = (tuning.threads & (tuning.threads - 1)) == 0;
  const unsigned in_two_levels = std::min(tuning.threads * tuning.threads, kMaxBlocks);
  return power_of_two && tuning.threads >= kMinThreads && tuning.threads <= kMaxThreads &&
         tuning.max_blocks >= 1 &&
         tuning.max_blocks <= (tuning.cluster ? kMaxClusterBlocks : in_two_levels);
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

struct Shape {
  unsigned threads;
  unsigned blocks;
  unsigned block_vectors;
  bool cluster;
};

// Blocks get equal parts, in units of one load by every thread.
constexpr Shape shape_for(Tuning tuning, std::size_t bytes) {
  const std::size_t units =
      std::max<std::size_t>(1, divide_up(bytes, std::size_t{tuning.threads} * 16));
  std::size_t loads = divide_up(units, tuning.max_blocks);
  // In a grid of several groups, fewer loads would not pay for combining a block.
  if (divide_up(units, loads) > tuning.threads)
    loads = std::max<std::size_t>(loads, kItemsPerThread);
  // A block counts its vectors in 31 bits, whatever the table asks for.
  loads = std::min<std::size_t>(loads, (1U << 30) / tuning.threads);
  const auto blocks = static_cast<unsigned>(divide_up(units, loads));
  const bool cluster = tuning.cluster && blocks > 1 && blocks <= kMaxClusterBlocks;
  return {tuning.threads, blocks, static_cast<unsigned>(loads * tuning.threads), cluster};
}

}  // namespace reduction_lab::detail
