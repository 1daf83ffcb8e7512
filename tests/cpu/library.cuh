// What the checks of the library's calls share.
#pragma once

#include <cuda_fp16.h>

#include <numeric>
#include <reduction_lab/reduce.cuh>
#include <reduction_lab/segmented_reduce.cuh>

#include "arrays.hpp"

namespace lab {

using reduction_lab::sum_t;
using reduction_lab::detail::convert;

template <typename T>
struct Input {
  std::vector<int> values;
  Array<T> array;

  // Each size gets another alignment.
  explicit Input(std::size_t n)
      : values(small_values(n, !std::is_unsigned_v<T>)), array(n, n % 3 == 0 ? 0 : n / 3 % 16) {
    for (std::size_t i = 0; i < n; ++i) array[i] = convert<T>(static_cast<float>(values[i]));
  }
};

// One for all calls, as in a program.
inline Array<char>& workspace() {
  static Array<char> array(reduction_lab::DeviceReduce::workspace_bytes);
  return array;
}

inline int checks = 0;

template <typename T>
void expect_result(T result, double expected, const char* call, std::size_t n) {
  ++checks;
  expect(convert<double>(result), expected, call + (" n=" + std::to_string(n)));
}

}  // namespace lab
