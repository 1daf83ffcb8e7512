// Sum, minimum and maximum of a device array in one launch. See docs/library.md.
#pragma once

#include <reduction_lab/detail/launch.cuh>

namespace reduction_lab {

// int64_t or uint64_t for integers, double for double, float for the other floats.
template <typename T>
using sum_t = typename detail::Sum<T>::Result;

// Arguments are in the order of cub::DeviceReduce. One thing differs: the workspace has one size
// for every call, so nothing has to be asked first, and a null workspace is an error.
//
// A call allocates nothing and does not synchronise. The workspace needs no initialising, and
// serves one call at a time. A bad argument returns cudaErrorInvalidValue and launches nothing.
struct DeviceReduce {
  static constexpr std::size_t workspace_bytes = detail::kWorkspaceBytes;

  template <typename T>
  [[nodiscard]] static cudaError_t Sum(void* workspace, std::size_t bytes, const T* input,
                                       sum_t<T>* output, std::size_t n,
                                       cudaStream_t stream = nullptr) {
    return detail::reduce<detail::Sum<T>>(workspace, bytes, input, output, n, stream);
  }

  template <typename T>
  [[nodiscard]] static cudaError_t Min(void* workspace, std::size_t bytes, const T* input,
                                       T* output, std::size_t n, cudaStream_t stream = nullptr) {
    return detail::reduce<detail::Min<T>>(workspace, bytes, input, output, n, stream);
  }

  template <typename T>
  [[nodiscard]] static cudaError_t Max(void* workspace, std::size_t bytes, const T* input,
                                       T* output, std::size_t n, cudaStream_t stream = nullptr) {
    return detail::reduce<detail::Max<T>>(workspace, bytes, input, output, n, stream);
  }
};

}  // namespace reduction_lab
