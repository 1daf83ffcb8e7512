// The library's Dot.
#include "common/tuned_variants.cuh"

namespace lab {

template <typename T>
Plan plan(const Problem& problem) {
  Plan made = library_plan<T>(problem);
  made.task = "dot";
  made.workspace_bytes = DeviceReduce::workspace_bytes;
  made.run = [=](const Call& call) {
    check(DeviceReduce::Dot(call.workspace, DeviceReduce::workspace_bytes,
                            static_cast<const T*>(call.input), static_cast<const T*>(call.second),
                            static_cast<WideSum<T>*>(call.output), problem.n, call.stream));
  };
  return made;
}

REDUCTION_LAB_KERNEL(plan, CommonTypes)

}  // namespace lab
