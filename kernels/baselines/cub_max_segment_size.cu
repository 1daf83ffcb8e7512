// CUB's segmented sum when it is told the longest segment, so that short ones share a block.
// cuda.compute has this argument. In C++ only CUB's dispatch layer takes it.
#include <cub/device/device_segmented_reduce.cuh>

#include "common/cub_calls.cuh"

namespace lab {

template <typename T>
Plan plan([[maybe_unused]] const Problem& problem) {
#if CUB_VERSION >= 300500
  require(problem.op == Op::sum, "it only sums");
  return plan_cub<T>(problem, "segments", [=](const Call& call, std::size_t& bytes) {
    const int* ends = call.offsets != nullptr ? call.offsets + 1 : nullptr;
    return cub::detail::segmented_reduce::dispatch<T, int>(
        call.workspace, bytes, static_cast<const T*>(call.input), static_cast<T*>(call.output),
        problem.results, call.offsets, ends, cuda::std::plus<>{}, T{}, problem.longest_segment,
        call.stream);
  });
#else
  throw Refusal("needs CUB 3.5 or later");
#endif
}

REDUCTION_LAB_KERNEL(plan, OnlyF32)

}  // namespace lab
