// Reductions of a whole device array, each in one launch. See docs/library.md.
#pragma once

#include <reduction_lab/detail/arg.cuh>
#include <reduction_lab/detail/exact.cuh>
#include <reduction_lab/detail/launch.cuh>
#include <reduction_lab/version.hpp>

namespace reduction_lab {

// int64_t or uint64_t for integers, double for double, float for the other floats.
template <typename T>
using sum_t = typename detail::Sum<T>::Result;

namespace {  // see detail/launch.cuh

// Arguments are in the order of cub::DeviceReduce. One thing differs: the workspace has one size
// for every call, so nothing has to be asked first, and a null workspace is an error.
//
// A call allocates nothing and does not synchronise. The workspace needs no initialising, and
// serves one call at a time. A bad argument returns cudaErrorInvalidValue and launches nothing.
struct DeviceReduce {
  [[maybe_unused]] static constexpr std::size_t workspace_bytes = detail::kWorkspaceBytes;

  template <typename T>
  [[nodiscard]] static cudaError_t Sum(void* workspace, std::size_t bytes, const T* input,
                                       sum_t<T>* output, std::size_t n,
                                       cudaStream_t stream = nullptr) {
    return detail::reduce(workspace, bytes, input, detail::Fold<detail::Sum<T>>{output, {}}, n,
                          stream);
  }

  // An integer sum may go to any integer of 64 bits.
  template <typename T, typename Output,
            typename = std::enable_if_t<!std::is_same_v<Output, sum_t<T>> &&
                                        detail::kStandsFor<Output, sum_t<T>>>>
  [[nodiscard]] static cudaError_t Sum(void* workspace, std::size_t bytes, const T* input,
                                       Output* output, std::size_t n,
                                       cudaStream_t stream = nullptr) {
    return Sum(workspace, bytes, input, detail::as_result<sum_t<T>>(output), n, stream);
  }

  template <typename T>
  [[nodiscard]] static cudaError_t Min(void* workspace, std::size_t bytes, const T* input,
                                       T* output, std::size_t n, cudaStream_t stream = nullptr) {
    return detail::reduce(workspace, bytes, input, detail::Fold<detail::Min<T>>{output, {}}, n,
                          stream);
  }

  template <typename T>
  [[nodiscard]] static cudaError_t Max(void* workspace, std::size_t bytes, const T* input,
                                       T* output, std::size_t n, cudaStream_t stream = nullptr) {
    return detail::reduce(workspace, bytes, input, detail::Fold<detail::Max<T>>{output, {}}, n,
                          stream);
  }

  // The true sum, rounded once.
  template <typename T>
  [[nodiscard]] static cudaError_t ExactSum(void* workspace, std::size_t bytes, const T* input,
                                            float* output, std::size_t n,
                                            cudaStream_t stream = nullptr) {
    static_assert(std::is_same_v<T, float> || detail::kIsHalf<T>,
                  "elements are float, __half or __nv_bfloat16");
    if (!workspace || bytes < detail::kWorkspaceBytes || !detail::is_array(input, n) ||
        !detail::is_array(output)) {
      return cudaErrorInvalidValue;
    }
    return detail::launch_exact(detail::exact_tuning(n * sizeof(T)), workspace, input, output, n,
                                stream);
  }

  template <typename T, typename Index>
  [[nodiscard]] static cudaError_t ArgMin(void* workspace, std::size_t bytes, const T* input,
                                          T* extreme, Index* index, std::size_t n,
                                          cudaStream_t stream = nullptr) {
    if (!detail::is_array(index)) return cudaErrorInvalidValue;
    const detail::Arg<T, true> job{extreme, detail::as_result<std::int64_t>(index)};
    return detail::reduce(workspace, bytes, input, job, n, stream);
  }

  template <typename T, typename Index>
  [[nodiscard]] static cudaError_t ArgMax(void* workspace, std::size_t bytes, const T* input,
                                          T* extreme, Index* index, std::size_t n,
                                          cudaStream_t stream = nullptr) {
    if (!detail::is_array(index)) return cudaErrorInvalidValue;
    const detail::Arg<T, false> job{extreme, detail::as_result<std::int64_t>(index)};
    return detail::reduce(workspace, bytes, input, job, n, stream);
  }

  template <typename T, typename Output>
  [[nodiscard]] static cudaError_t Dot(void* workspace, std::size_t bytes, const T* first,
                                       const T* second, Output* output, std::size_t n,
                                       cudaStream_t stream = nullptr) {
    const detail::Fold<detail::Sum<T>, detail::Products<T>> job{detail::as_result<sum_t<T>>(output),
                                                                {second}};
    return detail::reduce(workspace, bytes, first, job, n, stream);
  }

  // Each of these reduces transform(element), converted to the output's type.
  template <typename T, typename Output, typename Transform>
  [[nodiscard]] static cudaError_t TransformSum(void* workspace, std::size_t bytes, const T* input,
                                                Output* output, std::size_t n, Transform transform,
                                                cudaStream_t stream = nullptr) {
    return detail::reduce(workspace, bytes, input,
                          detail::transforming<detail::Sum<Output>, T>(output, transform), n,
                          stream);
  }

  template <typename T, typename Output, typename Transform>
  [[nodiscard]] static cudaError_t TransformMin(void* workspace, std::size_t bytes, const T* input,
                                                Output* output, std::size_t n, Transform transform,
                                                cudaStream_t stream = nullptr) {
    return detail::reduce(workspace, bytes, input,
                          detail::transforming<detail::Min<Output>, T>(output, transform), n,
                          stream);
  }

  template <typename T, typename Output, typename Transform>
  [[nodiscard]] static cudaError_t TransformMax(void* workspace, std::size_t bytes, const T* input,
                                                Output* output, std::size_t n, Transform transform,
                                                cudaStream_t stream = nullptr) {
    return detail::reduce(workspace, bytes, input,
                          detail::transforming<detail::Max<Output>, T>(output, transform), n,
                          stream);
  }
};

}  // namespace
}  // namespace reduction_lab
