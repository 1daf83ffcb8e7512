// The library's DeviceSegmentedReduce by offsets.
#include <reduction_lab/segmented_reduce.cuh>

#include "common/library.cuh"

namespace lab {

using Library = reduction_lab::DeviceSegmentedReduce;

template <typename T>
Plan plan(const Problem& problem) {
  Plan made = library_plan<T>(problem);
  made.task = "segments";
  made.workspace_bytes = Library::workspace_bytes_for_segments(problem.n);
  made.run = [op = problem.op, n = problem.n, count = problem.results,
              bytes = made.workspace_bytes](const Call& call) {
    const auto* input = static_cast<const T*>(call.input);
    auto* extremes = static_cast<T*>(call.output);
    auto* sums = static_cast<WideSum<T>*>(call.output);
    check(op == Op::sum   ? Library::Sum(call.workspace, bytes, input, sums, n, count, call.offsets,
                                         call.stream)
          : op == Op::min ? Library::Min(call.workspace, bytes, input, extremes, n, count,
                                         call.offsets, call.stream)
                          : Library::Max(call.workspace, bytes, input, extremes, n, count,
                                         call.offsets, call.stream));
  };
  return made;
}

REDUCTION_LAB_KERNEL(plan, CommonTypes)

}  // namespace lab
