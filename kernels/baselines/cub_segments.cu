// The baseline for segments: cub::DeviceSegmentedReduce, by offsets.
#include <cub/device/device_segmented_reduce.cuh>

#include "common/cub_calls.cuh"

namespace lab {

template <typename T>
Plan plan(const Problem& problem) {
  const auto segments = static_cast<int>(problem.results);
  return plan_cub<T>(problem, "segments", [=](const Call& call, std::size_t& bytes) {
    const int* ends = call.offsets != nullptr ? call.offsets + 1 : nullptr;
    return with_operation<T>(problem.op, call, [&](auto input, auto* output, auto join, auto none) {
      return cub::DeviceSegmentedReduce::Reduce(call.workspace, bytes, input, output, segments,
                                                call.offsets, ends, join, none, call.stream);
    });
  });
}

REDUCTION_LAB_KERNEL(plan, CommonTypes)

}  // namespace lab
