// Seeded inputs, made on the device.
#pragma once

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
};
inline constexpr std::array<std::string_view, 8> kPatternNames = {
    "random", "signs", "needle", "samples", "zeros", "constant", "wide", "cancelling"};

struct Contents {
  Pattern pattern;
  Dtype dtype;
  std::size_t n;
  std::uint64_t seed;

  [[nodiscard]] auto key() const { return std::tuple(pattern, dtype, n, seed); }
};

void fill(void* input, const Contents& contents, cudaStream_t stream);

// The low bytes of glibc's rand() from seed 1.
std::vector<std::uint8_t> sample_bytes(std::size_t n);

}  // namespace lab
