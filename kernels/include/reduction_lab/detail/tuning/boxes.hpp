// How a tensor is cut into boxes, and a box among threads. The rules are the same on any card.
#pragma once

#include <reduction_lab/detail/box/box.hpp>

namespace reduction_lab::detail {

inline constexpr unsigned kMaxShortLength = 64;  // the elements of a result that one thread takes
inline constexpr unsigned kMaxBoxThreads = 256;
inline constexpr unsigned kMaxSharedBytes = 48 << 10;  // that every card gives a block

KNOB kShortBoxBytes = 16 << 10;
KNOB kShortBlocks = 528;
KNOB kLongBoxBytes = 24 << 10;
KNOB kMinBoxBytes = 6 << 10;
KNOB kRunBytes = 512;
KNOB kMinRunBytes = 64;
KNOB kThinBlocks = 396;
KNOB kFatBlocks = 264;
KNOB kFatResults = 1024;
KNOB kThinFill = 1056;
KNOB kFatFill = 264;
KNOB kFatMinBytes = 12 << 10;
KNOB kMaxPartials = 12;
KNOB kBytesForSlot = 512;
KNOB kRowLaneBytes = 192;
KNOB kUseColumns = 1;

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
      kMaxBoxThreads);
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

// The blocks that share a tile form groups. Each group is collected first, and then the groups.
struct Splits {
  unsigned groups = 1;
  unsigned members = 1;
};

struct LongShape {
  Box box;
  unsigned blocks;  // that fill the card
};

// A box has whole rows. The lanes of a row, and with them its bits, follow from its length alone.
inline LongShape row_boxes(Box point) {
  const auto row = std::find_if(point.begin(), point.end(), [](const Side& side) { return side.is_reduced; });
  point.set_extent(*row, static_cast<unsigned>(row->size));
  const auto lanes = static_cast<unsigned>(divide_up(row->size * point.element_bytes, kRowLaneBytes));
  const auto cut = [&](Box& box, unsigned elements) {
    for (Side& side : box) box.lengthen(side, elements, kMinThreads / lanes);
    share_among_lanes(box, lanes);
  };
  return {fitting(point, kMinThreads * point.elements, kMaxSharedBytes, cut), 1};
}

// `words` is the size of a partial result.
inline LongShape long_boxes(const Box& point, std::uint64_t all_results, std::uint64_t length, unsigned words) {
  // Few results that lie side by side are best read by few large blocks, which have less to send.
  const Side& inner = point.sides[0];
  const bool is_narrow = all_results <= kFatResults && (!inner.is_reduced || inner.size * point.element_bytes <= 2 * kLineBytes);
  const unsigned threads = is_narrow ? kMaxBoxThreads : kMinThreads;
  const unsigned blocks = is_narrow ? kFatBlocks : kThinBlocks;

  // Tiles are split as often as the workspace allows, while that sends far less than it reads. They
  // are then made narrow enough to fill the card.
  const std::uint64_t result_bytes = length * point.element_bytes;
  const std::uint64_t splits = std::min<std::uint64_t>(kMaxSlots / all_results, result_bytes / kBytesForSlot) / words;
  const std::uint64_t filling = divide_up(all_results * std::max<std::uint64_t>(splits, 1), blocks - blocks / 32);
  const auto results = static_cast<unsigned>(std::clamp<std::uint64_t>(filling, kMinRunBytes / point.element_bytes, threads));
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
    share_among_lanes(box, std::min(threads / box.results, (each + kBatch - 1) / kBatch));
  };
  // A small tensor gets small boxes, so that less is left to reduce when the last one arrives.
  const double share = static_cast<double>(all_results) * static_cast<double>(result_bytes) / (is_narrow ? kFatFill : kThinFill);
  const auto max_bytes = static_cast<unsigned>(std::clamp<double>(share, is_narrow ? kFatMinBytes : kMinBoxBytes, kLongBoxBytes));
  return {fitting(point, (max_bytes - max_bytes / 48) / point.element_bytes, max_bytes, cut), blocks};
}

// `tile_slots` is what one block sends, and `lanes` is the number of its threads for each result.
inline Splits box_splits(unsigned blocks, unsigned tiles, unsigned steps, unsigned tile_slots, unsigned lanes) {
  const unsigned room = kMaxSlots / tile_slots / tiles;
  const unsigned most = std::min(blocks / tiles, room);
  if (most < 2 || steps < 3) return {};
  const auto splits = static_cast<unsigned>(divide_up(steps, divide_up(steps, most)));
  unsigned groups = 2;
  while (groups * groups < splits) ++groups;
  // The groups' own totals need room too.
  const unsigned members = std::min((splits + groups - 1) / groups, std::min(most, room - groups) / groups);
  const bool takes_groups = splits > kMaxPartials * lanes && 4 * groups * members >= 3 * splits && members > 1;
  return takes_groups ? Splits{groups, members} : Splits{1, splits};
}

}  // namespace reduction_lab::detail
