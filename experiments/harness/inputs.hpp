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
};
inline constexpr std::array<std::string_view, 9> kPatternNames = {
    "random", "signs", "needle", "samples", "zeros", "constant", "wide", "cancelling", "nans"};

struct Contents {
  Pattern pattern;
  Dtype dtype;
  std::size_t n;
  std::uint64_t seed;
  int change = 0;  // from 1 to kChanges, a few elements differ from the pattern's

  using Key = std::tuple<Pattern, Dtype, std::size_t, std::uint64_t, int>;
  [[nodiscard]] Key key() const { return {pattern, dtype, n, seed, change}; }
  [[nodiscard]] Contents with_change(int other) const { return {pattern, dtype, n, seed, other}; }
};

inline constexpr int kChanges = 3;

void fill(void* input, const Contents& contents, cudaStream_t stream);

// From the same contents with another change. It writes too little to disturb a cache.
void change_values(void* input, int held, const Contents& contents, cudaStream_t stream);

// The first element that is no longer what `fill` wrote. The contents must have no change.
std::optional<std::size_t> first_altered(void* input, const Contents& contents,
                                         cudaStream_t stream);

// The low bytes of glibc's rand() from seed 1.
std::vector<std::uint8_t> sample_bytes(std::size_t n);

}  // namespace lab
