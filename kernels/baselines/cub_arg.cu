// The baseline for argmin and argmax: cub::DeviceReduce, giving the value and the index apart.
#include <cub/device/device_reduce.cuh>

#include "common/cub_calls.cuh"

namespace lab {

template <typename T>
Plan plan([[maybe_unused]] const Problem& problem) {
#if CUB_VERSION >= 200800
  require(problem.n > 0, "CUB has an index of its own for no elements");
  return plan_cub<T>(problem, "arg", [=](const Call& call, std::size_t& bytes) {
    using cub::DeviceReduce;
    const auto* input = static_cast<const T*>(call.input);
    auto* extreme = static_cast<T*>(call.output);
    return problem.op == Op::min ? DeviceReduce::ArgMin(call.workspace, bytes, input, extreme,
                                                        call.index, problem.n, call.stream)
                                 : DeviceReduce::ArgMax(call.workspace, bytes, input, extreme,
                                                        call.index, problem.n, call.stream);
  });
#else
  throw Refusal("it needs CUB 2.8 or later");
#endif
}

REDUCTION_LAB_KERNEL(plan, CommonTypes)

}  // namespace lab
