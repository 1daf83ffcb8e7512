// The baseline: cub::DeviceReduce, with its temporary storage allocated beforehand.
// Each type gets the most direct call that gives the widened result, and a 32-bit count if it fits.
#include <climits>
#include <cub/device/device_reduce.cuh>

#include "common/cub_calls.cuh"
#include "common/to_host.cuh"

namespace lab {

template <typename T, typename Count>
cudaError_t call_cub(Op op, const Call& call, std::size_t& bytes, Count n) {
  using cub::DeviceReduce;
  const auto* input = static_cast<const T*>(call.input);
  auto* extreme = static_cast<T*>(call.output);
  auto* sum = static_cast<WideSum<T>*>(call.output);
  if (op == Op::min)
    return DeviceReduce::Min(call.workspace, bytes, input, extreme, n, call.stream);
  if (op == Op::max)
    return DeviceReduce::Max(call.workspace, bytes, input, extreme, n, call.stream);
  if constexpr (sizeof(T) == 2) {
    return DeviceReduce::TransformReduce(call.workspace, bytes, input, sum, n, cuda::std::plus<>{},
                                         ToFloat{}, 0.0F, call.stream);
  } else {
    return DeviceReduce::Sum(call.workspace, bytes, input, sum, n, call.stream);
  }
}

template <typename T>
cudaError_t reduce(const Problem& problem, const Call& call, std::size_t& bytes) {
  // Compiling both counts for all nine types would double this file's build time.
  if constexpr (sizeof(T) == 1) {
    if (problem.n > UINT_MAX) return call_cub<T>(problem.op, call, bytes, problem.n);
  }
  require(problem.n <= UINT_MAX, "only bytes are built with a 64-bit count: n is under 2^32");
  return call_cub<T>(problem.op, call, bytes, static_cast<unsigned>(problem.n));
}

template <typename T>
Plan plan(const Problem& problem) {
  const Plan made = plan_cub<T>(problem, "whole", [=](const Call& call, std::size_t& bytes) {
    return reduce<T>(problem, call, bytes);
  });
  return with_copy_to_host(problem, made);
}

REDUCTION_LAB_KERNEL(plan, AllTypes)

}  // namespace lab
