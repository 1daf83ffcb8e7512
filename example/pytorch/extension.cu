// The library as PyTorch operators, on the current stream. extension.py builds and loads it.
#include <ATen/core/Tensor.h>
#include <ATen/ops/empty.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>
#include <torch/library.h>

#include <reduction_lab/reduce.cuh>
#include <reduction_lab/segmented_reduce.cuh>

namespace {

using reduction_lab::DeviceReduce;
using reduction_lab::DeviceSegmentedReduce;

// Calls `reduce(workspace, bytes, input, output, stream)` with the tensor's own element type.
template <typename Reduce>
at::Tensor to_floats(const at::Tensor& values, at::IntArrayRef shape, Reduce reduce) {
  const c10::cuda::CUDAGuard guard(values.device());
  const at::Tensor input = values.contiguous();
  const at::Tensor output = at::empty(shape, values.options().dtype(at::kFloat));
  // PyTorch's allocator keeps this for the stream until the kernel has run.
  constexpr std::int64_t bytes = DeviceReduce::workspace_bytes;
  const at::Tensor workspace = at::empty({bytes}, values.options().dtype(at::kByte));
  const auto call = [&](auto element) {
    C10_CUDA_CHECK(reduce(workspace.data_ptr(), bytes,
                          static_cast<const decltype(element)*>(input.data_ptr()),
                          output.data_ptr<float>(), c10::cuda::getCurrentCUDAStream().stream()));
  };
  switch (values.scalar_type()) {
    case at::kFloat:
      call(float{});
      break;
    case at::kHalf:
      call(__half{});
      break;
    case at::kBFloat16:
      call(__nv_bfloat16{});
      break;
    default:
      TORCH_CHECK_TYPE(false, "expected float32, float16 or bfloat16, got ", values.scalar_type());
  }
  return output;
}

at::Tensor exact_sum(const at::Tensor& values) {
  return to_floats(
      values, {}, [&](void* workspace, auto bytes, auto* input, float* output, auto stream) {
        return DeviceReduce::ExactSum(workspace, bytes, input, output, values.numel(), stream);
      });
}

at::Tensor row_sums(const at::Tensor& values) {
  TORCH_CHECK_VALUE(values.dim() == 2, "expected a matrix, got ", values.dim(), " dimensions");
  return to_floats(values, {values.size(0)},
                   [&](void* workspace, auto bytes, auto* input, float* output, auto stream) {
                     return DeviceSegmentedReduce::Sum(workspace, bytes, input, output,
                                                       values.size(0), values.size(1), stream);
                   });
}

}  // namespace

TORCH_LIBRARY(reduction_lab, library) {
  library.def("exact_sum(Tensor values) -> Tensor");
  library.def("row_sums(Tensor values) -> Tensor");
}

TORCH_LIBRARY_IMPL(reduction_lab, CUDA, library) {
  library.impl("exact_sum", exact_sum);
  library.impl("row_sums", row_sums);
}
