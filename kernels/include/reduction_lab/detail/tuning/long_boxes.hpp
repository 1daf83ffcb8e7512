// How a tensor is cut into boxes, and a box among threads, if its results have many elements. The
// rules are the same on any card.
#pragma once

#include <reduction_lab/detail/box/box.hpp>

namespace reduction_lab::detail {

inline constexpr unsigned kMinLongBoxBytes = 8 << 10;
inline constexpr unsigned kMaxLongBoxBytes = kMaxSharedBytes / 2;  // a block holds two
inline constexpr unsigned kMinLongBoxes = 4 * kLargeCardSms;
inline constexpr unsigned kRunBytes = 4 * kLineBytes;  // that a box has before it grows outwards
inline constexpr unsigned kMaxNarrowResults = 8192;
inline constexpr unsigned kBytesForSlot = 256;  // that a block reads for each slot that it sends
inline constexpr unsigned kMaxCollected = 12;   // partial results for each thread of a collector
inline constexpr unsigned kRowLaneBytes = 192;
inline constexpr unsigned kMinLoopElements = 512;  // that two reduced sides should have together

// A thread keeps one result. It loops over the reduced sides, of which a box has at most two.
struct ReducedSides {
  Side* inner = nullptr;
  Side* outer = nullptr;

  explicit ReducedSides(Box& box) {
    for (Side& side : box) {
      if (side.is_reduced && side.extent > 1) (inner ? outer : inner) = &side;
    }
  }
};

// Whether a box may grow along that side. Two short reduced sides would make a tiny box, so the
// second is skipped if a longer one follows.
inline bool may_lengthen(Box& box, Side& side) {
  const ReducedSides taken(box);
  if (!side.is_reduced || side.extent > 1 || !taken.inner) return true;
  const auto is_longer = [&](const Side& later) {
    return later.is_reduced && later.size > side.size;
  };
  return !taken.outer && (taken.inner->size * side.size >= kMinLoopElements ||
                          std::none_of(&side + 1, box.end(), is_longer));
}

// The indices of a side that one thread takes.
inline unsigned turns_of(const Side* side) {
  return side ? (side->extent + side->threads - 1) / side->threads : 1;
}

// The threads of one result go to the inner side first, unless that leaves them only small batches.
inline void share_among_lanes(Box& box, unsigned lanes) {
  constexpr unsigned kEnoughTurns = 16;
  for (Side& side : box)
    side.threads = side.is_reduced ? std::min(lanes, side.extent) : side.extent;
  if (const ReducedSides sides(box); sides.outer) {
    const auto share = [&](Side* first, Side* second) {
      unsigned left = lanes;
      for (Side* side : {first, second}) {
        side->threads =
            static_cast<unsigned>(divide_up(side->extent, divide_up(side->extent, left)));
        left /= side->threads;
      }
      return std::max(turns_of(first), turns_of(second));
    };
    const unsigned turns = share(sides.inner, sides.outer);
    if (turns < kEnoughTurns && share(sides.outer, sides.inner) <= turns)
      share(sides.inner, sides.outer);
  }
  unsigned inside = 1;
  for (Side& side : box) {
    side.threads_inside = inside;
    inside *= side.threads;
  }
}

struct LongShape {
  Box box;
  unsigned blocks;  // up to which its tiles are split
};

// A box has whole rows. The lanes of a row, and with them its bits, follow from its length alone.
inline LongShape row_boxes(Box point) {
  Side& row =
      *std::find_if(point.begin(), point.end(), [](const Side& side) { return side.is_reduced; });
  point.set_extent(row, static_cast<unsigned>(row.size));
  const auto lanes =
      static_cast<unsigned>(divide_up(row.size * point.element_bytes, kRowLaneBytes));
  const auto cut = [&](Box& box, unsigned elements) {
    for (Side& side : box) box.lengthen(side, elements, kMinThreads / lanes);
    share_among_lanes(box, lanes);
  };
  return {fitting(point, kMinThreads * point.elements, kMaxSharedBytes, cut), 1};
}

// `point` is a box of one element, and `words` is the size of a partial result.
inline LongShape long_boxes(const Box& point, std::uint64_t all_results, std::uint64_t length,
                            unsigned words) {
  // Few results that lie side by side are best read by few large blocks, which have less to send.
  const Side& inner = point.sides[0];
  const bool is_narrow = all_results <= kMaxNarrowResults &&
                         (!inner.is_reduced || inner.size * point.element_bytes <= kRunBytes / 2);
  const unsigned threads = is_narrow ? kBoxThreads : kMinThreads;
  const unsigned blocks = (is_narrow ? 2 : 3) * kHopperSms;

  // Tiles are split as often as the workspace allows, while that sends far less than it reads. They
  // are then made narrow enough to fill the card.
  const std::uint64_t result_bytes = length * point.element_bytes;
  const std::uint64_t slots =
      std::min(kMaxSlots * 7 / 8 / all_results, result_bytes / kBytesForSlot);
  const std::uint64_t filling =
      divide_up(all_results * std::max<std::uint64_t>(slots / words, 1), blocks - blocks / 32);
  const auto results = static_cast<unsigned>(
      std::clamp<std::uint64_t>(filling, 2 * kSectorBytes / point.element_bytes, threads));
  const auto cut = [&](Box& box, unsigned elements) {
    const auto lengthen_all = [&](unsigned limit, unsigned max_results) {
      for (Side& side : box) {
        if (may_lengthen(box, side)) box.lengthen(side, limit, max_results);
      }
    };
    // The box first gets a long run. It then grows along reduced sides, and last along kept ones.
    lengthen_all(std::min(elements, kRunBytes / box.element_bytes), results);
    lengthen_all(elements, 0);
    lengthen_all(elements, results);
    const unsigned each = box.elements / box.results;
    share_among_lanes(box, std::min(threads / box.results, (each + kBatch - 1) / kBatch));
  };
  // A small tensor gets small boxes, so that less is left to reduce when the last one arrives.
  const double share =
      static_cast<double>(all_results) * static_cast<double>(result_bytes) / kMinLongBoxes;
  const auto max_bytes =
      static_cast<unsigned>(std::clamp<double>(share, kMinLongBoxBytes, kMaxLongBoxBytes));
  const unsigned padding = max_bytes / 48;
  return {fitting(point, (max_bytes - padding) / point.element_bytes, max_bytes, cut), blocks};
}

// The blocks that share a tile form groups. Each group is collected first, and then the groups.
struct Splits {
  unsigned groups;
  unsigned members;
};

// `tile_slots` is what one block sends, and `lanes` is the number of its threads for each result.
inline Splits box_splits(unsigned blocks, unsigned tiles, unsigned steps, unsigned tile_slots,
                         unsigned lanes) {
  const unsigned room = kMaxSlots / tile_slots / tiles;
  // With one block for each tile, over a third of the GPU may be idle. Each tile then gets two.
  const unsigned wanted = std::max(blocks / tiles, tiles < blocks * 2 / 3 ? 2U : 1U);
  const unsigned most = std::min(wanted, room);
  if (most < 2 || steps < 3) return {1, 1};
  const auto splits = static_cast<unsigned>(divide_up(steps, divide_up(steps, most)));
  Splits best{1, 1};
  for (unsigned groups = 2; splits > kMaxCollected * lanes && groups * groups <= splits; ++groups) {
    // The groups' own totals need room too.
    const unsigned members =
        std::min((splits + groups - 1) / groups, std::min(most, room - groups) / groups);
    if (members > 1 && 16 * groups * members >= 15 * splits) best = {groups, members};
  }
  return best.groups > 1 ? best : Splits{1, splits};
}

}  // namespace reduction_lab::detail
