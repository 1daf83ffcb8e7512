// The layouts that the tensor calls are tried on, and which elements make up each result.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <string>
#include <vector>

namespace tensors {

using Sizes = std::vector<std::int64_t>;

struct View {
  Sizes shape;
  Sizes strides;
  std::vector<int> axes;
  std::int64_t misaligned = 0;  // elements before the lowest one

  [[nodiscard]] bool is_reduced(int axis) const {
    return std::count(axes.begin(), axes.end(), axis) > 0;
  }

  // In row-major order, from the element at index zero.
  [[nodiscard]] Sizes offsets(bool reduced) const {
    Sizes all = {0};
    for (int axis = 0; axis < static_cast<int>(shape.size()); ++axis) {
      if (is_reduced(axis) != reduced) continue;
      Sizes longer;
      for (const std::int64_t offset : all) {
        for (std::int64_t i = 0; i < shape[axis]; ++i) longer.push_back(offset + i * strides[axis]);
      }
      all = longer;
    }
    return all;
  }

  // How far the view reaches from index zero, in one direction.
  [[nodiscard]] std::int64_t reach(int sign) const {
    std::int64_t elements = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
      elements += std::max<std::int64_t>(shape[axis] - 1, 0) *
                  std::max<std::int64_t>(sign * strides[axis], 0);
    }
    return elements;
  }
  [[nodiscard]] std::int64_t origin() const { return misaligned + reach(-1); }
  [[nodiscard]] std::int64_t elements() const { return origin() + reach(1) + 1; }

  [[nodiscard]] std::string name() const {
    std::string text = "+" + std::to_string(misaligned);
    for (int axis = 0; axis < static_cast<int>(shape.size()); ++axis) {
      text += (is_reduced(axis) ? " reduced " : " kept ") + std::to_string(shape[axis]) + ":" +
              std::to_string(strides[axis]);
    }
    return text;
  }
};

inline View dense(const Sizes& shape, const std::vector<int>& axes, std::int64_t misaligned = 0) {
  Sizes strides(shape.size());
  std::exclusive_scan(shape.rbegin(), shape.rend(), strides.rbegin(), std::int64_t{1},
                      std::multiplies<>());
  return {shape, strides, axes, misaligned};
}

// Between them, these reach every kernel and every way in which it finishes.
inline std::vector<View> chosen_views() {
  return {
      dense({}, {}),
      dense({5, 0}, {1}),
      dense({0, 5}, {1}),
      dense({0, 3, 4}, {0, 2}),
      dense({7, 9}, {}),
      dense({300, 3}, {1}),
      {{300, 3}, {5, 1}, {1}},
      dense({70, 48}, {1}),
      dense({70, 48}, {1}, 1),
      dense({40, 77}, {1}),
      dense({9, 197}, {1}, 1),
      dense({3, 1001}, {1}),
      dense({9, 4101}, {1}),
      dense({3, 6000}, {1}),
      dense({2, 33001}, {1}),
      dense({1, 72000}, {1}),
      dense({1, 72000}, {1}, 3),
      dense({4, 2400}, {0}),
      dense({70, 176}, {0}),
      dense({1100, 64}, {0}),
      dense({1100, 80}, {0}),
      dense({1100, 192}, {0}),
      dense({1000, 32}, {0}),
      dense({2, 1030, 32}, {1}),
      dense({128, 17, 64}, {1}),
      {{50, 48}, {-56, 1}, {0}},
      dense({6, 2, 30, 48}, {0, 2}),
      dense({5000, 16}, {0}),
      dense({9000, 3}, {0}),
      dense({300, 70}, {0}, 1),
      dense({3, 90, 48}, {1}),
      dense({12, 5, 32}, {0, 2}),
      dense({90, 2, 512}, {0, 2}),
      dense({120, 2, 49}, {0, 2}),
      dense({3, 1300, 24}, {0, 2}),
      dense({9, 2, 2056}, {0, 2}),
      {{60, 2, 520}, {-1048, 520, 1}, {0, 2}},
      dense({40001, 17}, {0}),
      dense({11, 3, 701, 3}, {0, 2}),
      dense({2, 9001}, {0}, 1),
      dense({900, 3}, {0}),
      dense({700, 5, 8}, {1}),
      dense({3, 2, 3, 2, 3, 2, 3, 2, 3, 2}, {0, 2, 4, 6, 8}),
      {{70, 3, 90}, {1, 70, 210}, {1}},
      {{300, 9}, {-130, 13}, {0}},
      {{700, 3, 3}, {16, 4, 1}, {0, 1, 2}},
      {{2, 2, 900}, {1, 2, 4}, {0, 1, 2}},
      {{48, 100}, {1, 48}, {0, 1}},
      {{32, 5, 30}, {1, 960, 32}, {2}},
      {{5000}, {-1}, {0}},
      {{5000, 4}, {0, 1}, {0}},
      {{3, 500}, {0, 1}, {1}},
  };
}

// A dense tensor that is then sliced, flipped, broadcast and permuted.
inline View random_view(std::mt19937& random, std::int64_t most) {
  constexpr std::int64_t kSizes[] = {1, 2, 3, 4, 7, 8, 16, 33, 64, 257, 1001};
  View view;
  std::int64_t stride = 1;
  std::int64_t count = 1;
  for (unsigned axis = 0, rank = 1 + random() % 5; axis < rank; ++axis) {
    const std::int64_t size = std::min(kSizes[random() % std::size(kSizes)], most / count);
    const unsigned kind = random() % 10;
    const std::int64_t own = kind == 0 ? 0 : kind == 1 ? -stride : kind == 2 ? 2 * stride : stride;
    const unsigned place = random() % 3 == 0 ? random() % (axis + 1) : 0;
    view.shape.insert(view.shape.begin() + place, size);
    view.strides.insert(view.strides.begin() + place, own);
    count *= size;
    stride = std::max(stride, std::abs(own)) * (kind == 3 ? size + 1 : size);
    if (random() % 2 == 0) view.axes.push_back(static_cast<int>(axis));
  }
  view.misaligned = random() % 4 == 0 ? 1 : 0;
  return view;
}

}  // namespace tensors
