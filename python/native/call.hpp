// One call, as the Python module hands it to the code that nvcc compiles.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <reduction_lab/tensor_view.hpp>
#include <stdexcept>
#include <string>
#include <utility>

namespace ops {

struct Call {
  const void* input;
  int rank;
  const std::int64_t* shape;
  const std::int64_t* strides;
  const reduction_lab::Axes& axes;
  void* first;
  void* second;  // for a result with two members; it may be null
  bool widened;  // whether a half's result is stored as a float
  double correction;
  void* workspace;
  cudaStream_t stream;
};

// At least what the library asks for.
inline constexpr std::size_t kWorkspaceBytes = std::size_t{576} << 10;

using Kernel = cudaError_t (*)(const Call&);

// By the names that _operations.py has for the reducer and for the type of an element.
inline std::map<std::pair<std::string, std::string>, Kernel>& kernels() {
  static std::map<std::pair<std::string, std::string>, Kernel> known;
  return known;
}

inline void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // or the next call would report it again
  throw std::runtime_error(std::string(cudaGetErrorName(error)) + ": " + cudaGetErrorString(error));
}

}  // namespace ops
