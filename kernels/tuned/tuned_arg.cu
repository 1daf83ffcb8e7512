// The library's ArgMin and ArgMax.
#include "common/tuned_variants.cuh"

namespace lab {

template <typename T>
Plan plan(const Problem& problem) {
  Plan made = library_plan<T>(problem);
  made.task = "arg";
  made.workspace_bytes = DeviceReduce::workspace_bytes;
  const auto find = problem.op == Op::min ? DeviceReduce::ArgMin<T, long long>
                                          : DeviceReduce::ArgMax<T, long long>;
  made.run = [=](const Call& call) {
    check(find(call.workspace, DeviceReduce::workspace_bytes, static_cast<const T*>(call.input),
               static_cast<T*>(call.output), call.index, problem.n, call.stream));
  };
  return made;
}

REDUCTION_LAB_KERNEL(plan, CommonTypes)

}  // namespace lab
