// The calls, as the Python module hands them to the code that nvcc compiles.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <reduction_lab/detail/arguments.hpp>
#include <reduction_lab/tensor_view.hpp>
#include <stdexcept>
#include <string>
#include <utility>

namespace ops {

struct Results {
  void* first;
  void* second;      // a variance's mean; it may be null
  void* statistics;  // for the backward pass; it may be null
  bool converted;    // whether the results have another type than the elements
};

struct Call {
  const void* input;
  int rank;
  const std::int64_t* shape;
  const std::int64_t* strides;
  const reduction_lab::Axes& axes;
  Results results;
  double correction;
  void* workspace;
  cudaStream_t stream;
};

// At least what the library asks for.
inline constexpr std::size_t kWorkspaceBytes = std::size_t{1} << 20;

// An element's gradient is f(element, centre) / divisor, times the gradient of its result. The
// forward pass stores each result's centre and divisor, and this says what f is.
enum class Formula : std::uint8_t {
  difference,   // element - centre
  product,      // element * centre
  exponential,  // exp(element - centre)
  tie,          // 1 if the element equals the centre or is NaN, or else 0
};

// The gradients of the results. With a step of 0, one value serves them all.
struct Incoming {
  const void* values;
  unsigned step;
};

struct GradientCall {
  const void* input;
  int rank;
  const std::int64_t* shape;
  const std::int64_t* strides;
  const reduction_lab::Axes& axes;
  const void* statistics;
  Incoming first;
  Incoming second;  // of a variance's mean; its values may be null
  bool converted;
  void* output;  // dense, with its axes in any order
  const std::int64_t* output_strides;
  cudaStream_t stream;
};

struct SegmentCall {
  const void* input;
  std::size_t n;
  const void* offsets;
  bool are_wide;  // whether the offsets have 64 bits, or else 32
  std::size_t segments;
  Results results;
  void* scratch;  // of segment_scratch_bytes(n), with any contents
  cudaStream_t stream;

  template <typename Launch>
  [[nodiscard]] cudaError_t with_offsets(const Launch& launch) const {
    if (!reduction_lab::detail::is_aligned(offsets, are_wide ? 8 : 4)) return cudaErrorInvalidValue;
    return are_wide ? launch(static_cast<const std::int64_t*>(offsets))
                    : launch(static_cast<const std::int32_t*>(offsets));
  }
};

std::size_t segment_scratch_bytes(std::size_t n);

// Sets `*are_bad` if the offsets decrease or leave the input. Otherwise it writes nothing.
cudaError_t enqueue_offsets_check(const SegmentCall& call, bool* are_bad);

template <typename AnyCall>
using Kernel = cudaError_t (*)(const AnyCall&);

// By the names that _operations.py has for the kernel and for the type of an element.
template <typename AnyCall>
std::map<std::pair<std::string, std::string>, Kernel<AnyCall>>& kernels() {
  static std::map<std::pair<std::string, std::string>, Kernel<AnyCall>> known;
  return known;
}

inline void check(cudaError_t error) {
  if (error == cudaSuccess) return;
  static_cast<void>(cudaGetLastError());  // or the next call would report it again
  throw std::runtime_error(std::string(cudaGetErrorName(error)) + ": " + cudaGetErrorString(error));
}

}  // namespace ops
