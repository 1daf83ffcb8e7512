// Arrays of exactly the size asked for, and the sizes to try.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <string>
#include <vector>

#include "harness/cuda.hpp"

namespace lab {

// It starts `offset` elements after an aligned address, and holds what no right result is.
template <typename T>
class Array {
 public:
  explicit Array(std::size_t n, std::size_t offset = 0)
      : memory_(allocate((offset + n) * sizeof(T))),
        data_(static_cast<T*>(memory_.get()) + offset) {
    std::memset(memory_.get(), 0x7b, (offset + n) * sizeof(T));
  }
  [[nodiscard]] T* data() const { return data_; }
  T& operator[](std::size_t index) const { return data_[index]; }

 private:
  Memory memory_;
  T* data_;
};

// Whole numbers that every type holds, with none of them zero. Their float sums are exact.
inline std::vector<int> small_values(std::size_t n, bool with_signs = true) {
  static std::minstd_rand random(1);
  std::vector<int> values(n);
  for (int& value : values) {
    value = static_cast<int>(1 + random() % 100);
    if (with_signs && random() % 2 == 0) value = -value;
  }
  return values;
}

// Every size up to `dense`, and then sizes that grow by `growth` and meet changing tails.
inline std::vector<std::size_t> sizes_to(std::size_t dense, std::size_t largest, double growth) {
  std::vector<std::size_t> sizes;
  for (std::size_t n = 0; n <= largest; ++n) {
    sizes.push_back(n);
    if (n >= dense) n = static_cast<std::size_t>(static_cast<double>(n) * growth);
  }
  return sizes;
}

inline void expect(double result, double expected, const std::string& what) {
  if (result == expected) return;
  std::fprintf(stderr, "wrong: %s: expected %.17g, got %.17g\n", what.c_str(), expected, result);
  std::_Exit(1);
}

}  // namespace lab
