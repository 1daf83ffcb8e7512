// The lowest index at which a checking kernel finds something.
#pragma once

#include <optional>

#include "harness/cuda.hpp"

namespace lab {

// `launch` is given a word on the device, for its kernel to lower with atomicMin.
template <typename Launch>
std::optional<std::size_t> lowest_index(cudaStream_t stream, Launch launch) {
  static const Memory word = allocate(sizeof(unsigned long long));
  check(cudaMemsetAsync(word.get(), 0xff, sizeof(unsigned long long), stream));
  launch(static_cast<unsigned long long*>(word.get()));
  check(cudaGetLastError());
  const auto found = read_back<unsigned long long>(word.get());
  return found == ~0ULL ? std::nullopt : std::optional<std::size_t>(found);
}

}  // namespace lab
