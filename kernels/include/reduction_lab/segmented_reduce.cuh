// The sum, minimum or maximum of each row or segment of a device array. See docs/library.md.
#pragma once

#include <reduction_lab/detail/rows.cuh>
#include <reduction_lab/detail/segments.cuh>
#include <reduction_lab/version.hpp>

namespace reduction_lab {
namespace detail {

template <typename Operation, typename Output>
static cudaError_t reduce_each(void* workspace, std::size_t bytes,
                               const typename Operation::Element* input, Output* output,
                               std::size_t rows, std::size_t length, cudaStream_t stream) {
  static_assert(kIsSupported<typename Operation::Element>);
  if (!workspace || bytes < kWorkspaceBytes || !is_array(output, rows) || length > kLongestRow ||
      (length > 0 && rows > SIZE_MAX / length) || !is_array(input, rows * length)) {
    return cudaErrorInvalidValue;
  }
  return launch_rows<Operation>(row_shape<typename Operation::Element>(length), workspace, input,
                                as_result<typename Operation::Result>(output), rows, length,
                                stream);
}

template <typename Operation, typename Output, typename Offset>
static cudaError_t reduce_each(void* workspace, std::size_t bytes,
                               const typename Operation::Element* input, Output* output,
                               std::size_t n, std::size_t segments, const Offset* offsets,
                               cudaStream_t stream) {
  static_assert(kIsSupported<typename Operation::Element>);
  if (!workspace || n > kLongestRow || bytes < segments_workspace_bytes(n) || !is_array(input, n) ||
      !is_array(output, segments) || !is_array(offsets, segments)) {
    return cudaErrorInvalidValue;
  }
  if (segments == 0) return cudaSuccess;
  return launch_segments<Operation>(workspace, input, as_result<typename Operation::Result>(output),
                                    n, segments, offsets, stream);
}

template <typename Offset>
using IfInteger = std::enable_if_t<std::is_integral_v<Offset>, cudaError_t>;

}  // namespace detail

namespace {  // see detail/launch.cuh

// Each call has two forms, with arguments in the order of CUB's segmented calls: `rows` rows of
// `length` elements, or `segments` segments of `n` elements, of which segment i is
// [offsets[i], offsets[i + 1]).
struct DeviceSegmentedReduce {
  [[maybe_unused]] static constexpr std::size_t workspace_bytes =
      detail::kWorkspaceBytes;  // for rows
  [[maybe_unused]] static constexpr std::size_t workspace_bytes_for_segments(std::size_t n) {
    return detail::segments_workspace_bytes(n);
  }

  template <typename T, typename Output>
  [[nodiscard]] static cudaError_t Sum(void* workspace, std::size_t bytes, const T* input,
                                       Output* output, std::size_t rows, std::size_t length,
                                       cudaStream_t stream = nullptr) {
    return detail::reduce_each<detail::Sum<T>>(workspace, bytes, input, output, rows, length,
                                               stream);
  }
  template <typename T, typename Output, typename Offset>
  [[nodiscard]] static detail::IfInteger<Offset> Sum(void* workspace, std::size_t bytes,
                                                     const T* input, Output* output, std::size_t n,
                                                     std::size_t segments, const Offset* offsets,
                                                     cudaStream_t stream = nullptr) {
    return detail::reduce_each<detail::Sum<T>>(workspace, bytes, input, output, n, segments,
                                               offsets, stream);
  }

  template <typename T, typename Output>
  [[nodiscard]] static cudaError_t Min(void* workspace, std::size_t bytes, const T* input,
                                       Output* output, std::size_t rows, std::size_t length,
                                       cudaStream_t stream = nullptr) {
    return detail::reduce_each<detail::Min<T>>(workspace, bytes, input, output, rows, length,
                                               stream);
  }
  template <typename T, typename Output, typename Offset>
  [[nodiscard]] static detail::IfInteger<Offset> Min(void* workspace, std::size_t bytes,
                                                     const T* input, Output* output, std::size_t n,
                                                     std::size_t segments, const Offset* offsets,
                                                     cudaStream_t stream = nullptr) {
    return detail::reduce_each<detail::Min<T>>(workspace, bytes, input, output, n, segments,
                                               offsets, stream);
  }

  template <typename T, typename Output>
  [[nodiscard]] static cudaError_t Max(void* workspace, std::size_t bytes, const T* input,
                                       Output* output, std::size_t rows, std::size_t length,
                                       cudaStream_t stream = nullptr) {
    return detail::reduce_each<detail::Max<T>>(workspace, bytes, input, output, rows, length,
                                               stream);
  }
  template <typename T, typename Output, typename Offset>
  [[nodiscard]] static detail::IfInteger<Offset> Max(void* workspace, std::size_t bytes,
                                                     const T* input, Output* output, std::size_t n,
                                                     std::size_t segments, const Offset* offsets,
                                                     cudaStream_t stream = nullptr) {
    return detail::reduce_each<detail::Max<T>>(workspace, bytes, input, output, n, segments,
                                               offsets, stream);
  }
};

}  // namespace
}  // namespace reduction_lab
