// A reduction of each row or segment of a device array. See docs/library.md.
#pragma once

// Some headers define these as macros.
#pragma push_macro("min")
#pragma push_macro("max")
#undef min
#undef max

#include <reduction_lab/detail/kernels/boxes.cuh>
#include <reduction_lab/detail/kernels/rows.cuh>
#include <reduction_lab/detail/kernels/segments.cuh>
#include <reduction_lab/detail/outputs.cuh>
#include <reduction_lab/reducers.cuh>
#include <reduction_lab/version.hpp>

namespace reduction_lab {
namespace detail {

template <typename Offset>
using IfInteger = std::enable_if_t<std::is_integral_v<Offset>, cudaError_t>;

namespace {  // kernels/array.cuh says why each file has its own

// Each call has two forms, with arguments in the order of CUB's segmented calls: `rows` rows of
// `length` elements, or `segments` segments of `n` elements, of which segment i is
// [offsets[i], offsets[i + 1]). Zero the workspace once, after you allocate it.
struct DeviceSegmentedReduce {
  [[maybe_unused]] static constexpr std::size_t workspace_bytes = kWorkspaceBytes;  // for rows

  // The default serves Sum, Min and Max of any type.
  template <typename Reducer = reducers::Sum<double>>
  static constexpr std::size_t workspace_bytes_for_segments(std::size_t n) {
    return segments_workspace_bytes<Reducer>(n);
  }

  // With any reducer. See reducers.cuh. An element's index counts from the start of its row.
  template <typename Reducer>
  [[nodiscard]] static cudaError_t Reduce(void* workspace, std::size_t bytes,
                                          const typename Reducer::Input* input,
                                          typename Reducer::Output* output, std::size_t rows,
                                          std::size_t length, Reducer reducer,
                                          cudaStream_t stream = nullptr) {
    require_reducer<Reducer>();
    const Extent space = workspace_extent(workspace, bytes, kWorkspaceBytes);
    if (length > kMaxRowLength || (length > 0 && rows > SIZE_MAX / length) ||
        !are_usable({detail::extent(input, rows * length)},
                    {space, detail::extent(output, rows)})) {
      return cudaErrorInvalidValue;
    }
    if (rows > 0 && row_suits_boxes<Reducer>(length)) {
      const TensorView matrix(input, {rows, length});
      const auto layout = detail::simplify(matrix, {1}, true);
      if (!layout) return cudaErrorInvalidValue;
      return detail::launch_boxes(workspace, *layout, OneArray<OutputOf<Reducer>>{output}, reducer,
                                  stream);
    }
    const DenseRows<Reducer> all{input, output, length, 0, reducer};
    return detail::launch_rows(row_shape<Reducer>(length), workspace, all, rows, stream);
  }
  template <typename Reducer, typename Offset>
  [[nodiscard]] static IfInteger<Offset> Reduce(void* workspace, std::size_t bytes,
                                                const typename Reducer::Input* input,
                                                typename Reducer::Output* output, std::size_t n,
                                                std::size_t segments, const Offset* offsets,
                                                Reducer reducer, cudaStream_t stream = nullptr) {
    require_reducer<Reducer>();
    const Extent space = workspace_extent(workspace, bytes, segments_workspace_bytes<Reducer>(n));
    const Extent starts = detail::extent(offsets, segments == 0 ? 0 : segments + 1);
    if (n > kMaxRowLength || !are_usable({detail::extent(input, n), starts},
                                         {space, detail::extent(output, segments)})) {
      return cudaErrorInvalidValue;
    }
    if (segments == 0) return cudaSuccess;
    return detail::launch_segments(workspace, input, output, n, segments, offsets, reducer, stream);
  }

  template <typename T, typename Output>
  [[nodiscard]] static cudaError_t Sum(void* workspace, std::size_t bytes, const T* input,
                                       Output* output, std::size_t rows, std::size_t length,
                                       cudaStream_t stream = nullptr) {
    using Reducer = reducers::Sum<T>;
    return Reduce(workspace, bytes, input, detail::as_result<OutputOf<Reducer>>(output), rows,
                  length, Reducer{}, stream);
  }
  template <typename T, typename Output, typename Offset>
  [[nodiscard]] static IfInteger<Offset> Sum(void* workspace, std::size_t bytes, const T* input,
                                             Output* output, std::size_t n, std::size_t segments,
                                             const Offset* offsets, cudaStream_t stream = nullptr) {
    using Reducer = reducers::Sum<T>;
    return Reduce(workspace, bytes, input, detail::as_result<OutputOf<Reducer>>(output), n,
                  segments, offsets, Reducer{}, stream);
  }

  template <typename T, typename Output>
  [[nodiscard]] static cudaError_t Min(void* workspace, std::size_t bytes, const T* input,
                                       Output* output, std::size_t rows, std::size_t length,
                                       cudaStream_t stream = nullptr) {
    using Reducer = reducers::Min<T>;
    return Reduce(workspace, bytes, input, detail::as_result<OutputOf<Reducer>>(output), rows,
                  length, Reducer{}, stream);
  }
  template <typename T, typename Output, typename Offset>
  [[nodiscard]] static IfInteger<Offset> Min(void* workspace, std::size_t bytes, const T* input,
                                             Output* output, std::size_t n, std::size_t segments,
                                             const Offset* offsets, cudaStream_t stream = nullptr) {
    using Reducer = reducers::Min<T>;
    return Reduce(workspace, bytes, input, detail::as_result<OutputOf<Reducer>>(output), n,
                  segments, offsets, Reducer{}, stream);
  }

  template <typename T, typename Output>
  [[nodiscard]] static cudaError_t Max(void* workspace, std::size_t bytes, const T* input,
                                       Output* output, std::size_t rows, std::size_t length,
                                       cudaStream_t stream = nullptr) {
    using Reducer = reducers::Max<T>;
    return Reduce(workspace, bytes, input, detail::as_result<OutputOf<Reducer>>(output), rows,
                  length, Reducer{}, stream);
  }
  template <typename T, typename Output, typename Offset>
  [[nodiscard]] static IfInteger<Offset> Max(void* workspace, std::size_t bytes, const T* input,
                                             Output* output, std::size_t n, std::size_t segments,
                                             const Offset* offsets, cudaStream_t stream = nullptr) {
    using Reducer = reducers::Max<T>;
    return Reduce(workspace, bytes, input, detail::as_result<OutputOf<Reducer>>(output), n,
                  segments, offsets, Reducer{}, stream);
  }
};

}  // namespace
}  // namespace detail

using detail::DeviceSegmentedReduce;

}  // namespace reduction_lab

#pragma pop_macro("max")
#pragma pop_macro("min")
