// The library's DeviceSegmentedReduce on rows of one length.
// `lanes` and `chunks` override how a row of a sum is divided.
#include <reduction_lab/segmented_reduce.cuh>

#include "common/library.cuh"

namespace lab {

namespace library = reduction_lab::detail;
using Library = reduction_lab::DeviceSegmentedReduce;

template <typename T>
Plan plan(const Problem& problem) {
  library::RowShape shape = library::row_shape<T>(problem.length);
  shape.lanes = problem.parameter("lanes", shape.lanes);
  shape.chunks = problem.parameter("chunks", shape.chunks);
  require(library::is_valid(shape) && (problem.op == Op::sum || problem.parameters.empty()),
          "a sum takes a power of two of lanes up to 1024, and from 64 of them up to 512 chunks");
  Plan made = library_plan<T>(problem);
  made.task = "rows";
  made.workspace_bytes = Library::workspace_bytes;
  made.run = [=](const Call& call) {
    const auto* input = static_cast<const T*>(call.input);
    auto* extremes = static_cast<T*>(call.output);
    auto* sums = static_cast<WideSum<T>*>(call.output);
    const auto [bytes, rows, length] =
        std::tuple(Library::workspace_bytes, problem.results, problem.length);
    if (!problem.parameters.empty()) {
      return check(library::launch_rows<library::Sum<T>>(shape, call.workspace, input, sums, rows,
                                                         length, call.stream));
    }
    check(problem.op == Op::sum
              ? Library::Sum(call.workspace, bytes, input, sums, rows, length, call.stream)
          : problem.op == Op::min
              ? Library::Min(call.workspace, bytes, input, extremes, rows, length, call.stream)
              : Library::Max(call.workspace, bytes, input, extremes, rows, length, call.stream));
  };
  return made;
}

REDUCTION_LAB_KERNEL(plan, CommonTypes)

}  // namespace lab
