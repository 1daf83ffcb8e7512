// The library's DeviceSegmentedReduce by offsets.
#include "common/segmented.cuh"

namespace lab {

template <typename T>
Plan plan(const Problem& problem) {
  Plan made = library_plan<T>(problem);
  made.task = "segments";
  made.workspace_bytes = DeviceSegmentedReduce::workspace_bytes_for_segments(problem.n);
  made.run = [=, bytes = made.workspace_bytes](const Call& call) {
    check(reduce_each<T>(problem.op, call, bytes, problem.n, problem.results, call.offsets));
  };
  return made;
}

REDUCTION_LAB_KERNEL(plan, CommonTypes)

}  // namespace lab
