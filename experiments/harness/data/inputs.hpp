// Seeded inputs, made on the device.
#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "harness/cuda.hpp"
#include "harness/types.hpp"

namespace lab {

enum class Pattern : std::uint8_t {
  random,   // floats uniform in (0, 1]; integers over their whole range
  signs,    // 1 and -1: every partial sum is exact, so one dropped element shows
  needle,   // one least and one greatest element
  samples,  // the input of NVIDIA's samples
  zeros,
  constant,
  wide,        // positive, over twelve decades
  cancelling,  // the second half all but cancels the first
  nans,        // needle, with NaN first and in one place in eight

  // The rest are for checking. The float sums of the first five are exact: see exact_scale.hpp.
  exact,     // of both signs, with as many digits as that allows
  huge,      // the same, near the top of the type's range
  tiny,      // the same, near the bottom
  positive,  // for a minimum or maximum, these two are near the ends of the range
  negative,
  ties,  // both extremes occur several times
};
inline constexpr std::array<std::string_view, 15> kPatternNames = {
    "random", "signs", "needle", "samples", "zeros",    "constant", "wide", "cancelling",
    "nans",   "exact", "huge",   "tiny",    "positive", "negative", "ties"};

constexpr bool sums_exactly(Pattern pattern) {
  return pattern == Pattern::signs || pattern >= Pattern::exact;
}

struct Contents {
  Pattern pattern;
  Dtype dtype;
  std::size_t n;  // of both arrays of a dot product, and the gap between them
  std::uint64_t seed;
  int change = 0;  // from 1 to kChanges, a few elements differ from the pattern's
  Op op = Op::sum;
  std::size_t first_array = n;  // its elements
  std::size_t terms = n;        // the most that go into one result

  [[nodiscard]] auto key() const {
    return std::tuple(pattern, dtype, n, seed, change, op, first_array, terms);
  }
  [[nodiscard]] Contents with_change(int other) const {
    Contents changed = *this;
    changed.change = other;
    return changed;
  }
};

using ContentsKey = decltype(std::declval<Contents>().key());

inline constexpr int kChanges = 3;

// Does the slow part of making an input ahead of time, where it has one.
void prepare_input(Pattern pattern, std::size_t n);

void fill(void* input, const Contents& contents, cudaStream_t stream);

// From the same contents with another change. It writes too little to disturb a cache.
void change_values(void* input, int held, const Contents& contents, cudaStream_t stream);

// The first element that is no longer what `fill` wrote. The contents must have no change.
std::optional<std::size_t> first_altered(void* input, const Contents& contents,
                                         cudaStream_t stream);

// The low bytes of glibc's rand() from seed 1.
std::vector<std::uint8_t> sample_bytes(std::size_t n);

}  // namespace lab
