// How a tensor is cut into boxes, if its results have few elements. The rules are the same on any
// card.
#pragma once

#include <reduction_lab/detail/box/box.hpp>

namespace reduction_lab::detail {

inline constexpr unsigned kMaxShortLength = 64;  // the elements of a result that one thread takes
inline constexpr unsigned kShortBoxBytes = 16 << 10;
inline constexpr unsigned kMinShortBoxes = 4 * kLargeCardSms;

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

// A box has every element of its results. `point` is a box of one element.
inline Box short_box(Box point, std::uint64_t all_results) {
  for (Side& side : point) {
    if (side.is_reduced) point.set_extent(side, static_cast<unsigned>(side.size));
  }
  // Each thread should have a result, and a small tensor should still fill the card.
  const unsigned length = point.elements;
  const unsigned fit = kShortBoxBytes / point.element_bytes / length;
  const auto results = static_cast<unsigned>(std::max<std::uint64_t>(
      std::min<std::uint64_t>(fit, all_results / kMinShortBoxes), kBoxThreads));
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
  return fitting(point, results * length, kMaxSharedBytes * 3 / 4, cut);
}

}  // namespace reduction_lab::detail
