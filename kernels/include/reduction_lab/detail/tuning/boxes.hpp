// How a tensor is cut into boxes, and a box among threads. The rules are the same on any card.
#pragma once

#include <reduction_lab/detail/box/box.hpp>

namespace reduction_lab::detail {

inline constexpr unsigned kMaxShortLength = 64;  // the elements of a result that one thread takes
inline constexpr unsigned kMaxBoxThreads = 512;
inline constexpr unsigned kMaxSharedBytes = 48 << 10;  // that every card gives a block

#define KNOB inline unsigned
KNOB kShortThreads = 256;
KNOB kShortBoxBytes = 16 << 10;
KNOB kShortBlocks = 528;
KNOB kShortMin = 256;
KNOB kLongThreads = 128;
KNOB kLongBoxBytes = 24 << 10;
KNOB kRunBytes = 512;
KNOB kMinRunBytes = 64;
KNOB kWholeBlocks = 512;
KNOB kSplitBlocks = 528;
KNOB kMaxPartials = 16;
KNOB kSlots = kMaxSlots;
KNOB kShortLimit = 64;
KNOB kUsePieces = 1;
KNOB kUseRagged = 1;
KNOB kUseColumns = 1;
KNOB kNarrowShort = 0;
KNOB kBytesForSlot = 512;
KNOB kFillBlocks = 264;
KNOB kMinBoxBytes = 12288;
KNOB kForce = 0;
inline unsigned kLast[8];

// Makes boxes of fewer and fewer elements until one fits, since gaps and padding take room too.
template <typename Cut>
Box fitting(const Box& point, unsigned elements, unsigned max_bytes, const Cut& cut) {
  for (;;) {
    Box box = point;
    cut(box, elements);
    box.lay_out();
    if (box.bytes <= max_bytes) return box;
    elements = static_cast<unsigned>(std::uint64_t{box.elements} * max_bytes / box.bytes);
  }
}

// The kept sides of a box, in the order of the output.
struct KeptSides {
  Side* at[kMaxRank];
  int rank = 0;

  explicit KeptSides(Box& box) {
    for (Side& side : box) {
      if (!side.is_reduced) at[rank++] = &side;
    }
    std::sort(at, at + rank, [](Side* a, Side* b) { return a->output_stride < b->output_stride; });
  }
  Side** begin() { return at; }
  Side** end() { return at + rank; }
};

// A box has every element of its results, and a thread takes one result at a time.
inline Box short_box(Box point, std::uint64_t all_results) {
  for (Side& side : point) {
    if (side.is_reduced) point.set_extent(side, static_cast<unsigned>(side.size));
  }
  // Each thread should have a result, and a small tensor should still fill the card.
  const unsigned length = point.elements;
  const auto results = std::max<std::uint64_t>(
      std::min<std::uint64_t>(kShortBoxBytes / point.element_bytes / length, all_results / kShortBlocks),
      kShortMin);
  const auto cut = [&](Box& box, unsigned elements) {
    const auto lengthen_all = [&](unsigned limit) {
      for (Side& side : box) box.lengthen(side, limit, limit);
    };
    // In a permuted tensor, the output needs whole sectors as much as the input does.
    KeptSides kept(box);
    if (kept.rank > 1 && kept.at[0] != *std::min_element(kept.begin(), kept.end())) {
      lengthen_all(std::min(elements, length * kWarp));
      box.lengthen(*kept.at[0], elements, elements);
    }
    lengthen_all(elements);
    unsigned inside = 1;
    for (Side* side : kept) {
      side->threads = side->extent;
      side->threads_inside = inside;
      inside *= side->extent;
    }
  };
  return fitting(point, static_cast<unsigned>(results) * length, kMaxSharedBytes * 3 / 4, cut);
}

// A thread keeps one result. It loops over the two reduced sides that a box may have, and takes its
// batches along the one where it has more elements.
struct LoopSides {
  Side* batched = nullptr;
  Side* other = nullptr;

  explicit LoopSides(Box& box) {
    for (Side& side : box) {
      if (side.is_reduced && side.extent > 1) (batched ? other : batched) = &side;
    }
    if (other && turns(*other) > turns(*batched)) std::swap(batched, other);
  }
  static unsigned turns(const Side& side) { return (side.extent + side.threads - 1) / side.threads; }
};

// The threads of one result go to the inner side, unless that leaves them only small batches.
inline void share_among_lanes(Box& box, unsigned lanes) {
  constexpr unsigned kEnoughTurns = 16;
  for (Side& side : box) side.threads = side.is_reduced ? 1 : side.extent;
  Side* sides[2] = {};
  for (Side& side : box) {
    if (side.is_reduced && side.extent > 1) sides[sides[0] != nullptr] = &side;
  }
  const auto share = [&](Side* first, Side* second) {
    unsigned left = lanes;
    unsigned most_turns = 0;
    for (Side* side : {first, second}) {
      if (!side) continue;
      const unsigned turns = (side->extent + left - 1) / left;
      side->threads = side == sides[0] && !sides[1] ? std::min(left, side->extent) : (side->extent + turns - 1) / turns;
      left /= side->threads;
      most_turns = std::max(most_turns, turns);
    }
    return most_turns;
  };
  const unsigned inner_first = share(sides[0], sides[1]);
  if (inner_first < kEnoughTurns && share(sides[1], sides[0]) <= inner_first) {
    share(sides[0], sides[1]);
  }
  unsigned inside = 1;
  for (Side& side : box) {
    side.threads_inside = inside;
    inside *= side.threads;
  }
}

// `words` is the size of a partial result.
inline Box long_box(const Box& point, std::uint64_t all_results, std::uint64_t length, unsigned words) {
  // Tiles are split as often as the workspace allows, while that sends far less than it reads. They
  // are then made narrow enough to fill the card.
  const std::uint64_t result_bytes = length * point.element_bytes;
  const std::uint64_t splits = std::min<std::uint64_t>(kSlots / all_results, result_bytes / kBytesForSlot) / words;
  const std::uint64_t filling = divide_up(all_results * std::max<std::uint64_t>(splits, 1), kWholeBlocks);
  const auto results = kForce ? std::min(kForce, kLongThreads) : static_cast<unsigned>(
      std::clamp<std::uint64_t>(filling, std::min(kMinRunBytes / point.element_bytes, kLongThreads), kLongThreads));
  const auto max_bytes = static_cast<unsigned>(std::clamp<double>(1.0 * all_results * result_bytes / kFillBlocks, kMinBoxBytes, kLongBoxBytes));
  const auto cut = [&](Box& box, unsigned elements) {
    const auto lengthen_all = [&](unsigned limit, unsigned max_results) {
      for (Side& side : box) {
        if (side.is_reduced && side.extent == 1 && LoopSides(box).other) continue;
        box.lengthen(side, limit, max_results);
      }
    };
    lengthen_all(std::min(elements, kRunBytes / box.element_bytes), results);
    lengthen_all(elements, 0);
    lengthen_all(elements, results);
    const unsigned each = box.elements / box.results;
    share_among_lanes(box, std::min(kLongThreads / box.results, (each + kBatch - 1) / kBatch));
  };
  return fitting(point, (max_bytes - 512) / point.element_bytes, max_bytes, cut);
}

// The blocks that share a tile form groups. Each group is collected first, and then the groups.
struct Splits {
  unsigned groups;
  unsigned members;
};

// `collectors` is the number of a block's threads for each result.
inline Splits box_splits(std::uint64_t tiles, std::uint64_t steps, unsigned tile_slots,
                         unsigned collectors) {
  const std::uint64_t room = kSlots / tile_slots / tiles;
  const std::uint64_t most = std::min(kSplitBlocks / tiles, room);
  if (most < 2 || steps < 3) return {1, 1};
  const auto splits = static_cast<unsigned>(divide_up(steps, divide_up(steps, most)));
  if (splits <= kMaxPartials * collectors) return {1, splits};
  unsigned groups = 2;
  while (groups * groups < splits) ++groups;
  const std::uint64_t members = std::min(divide_up(splits, groups), std::min(most, room - groups) / groups);
  return {groups, static_cast<unsigned>(members)};
}

}  // namespace reduction_lab::detail
