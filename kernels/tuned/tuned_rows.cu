// The library's DeviceSegmentedReduce on rows of one length.
// `lanes` and `chunks` override how a row of a sum is divided.
#include "common/segmented.cuh"

namespace lab {

namespace library = reduction_lab::detail;

template <typename T>
Plan plan(const Problem& problem) {
  using Sum = reduction_lab::reducers::Sum<T>;
  library::RowShape shape = library::row_shape<Sum>(problem.length);
  shape.lanes = problem.parameter("lanes", shape.lanes);
  shape.chunks = problem.parameter("chunks", shape.chunks);
  require(library::is_valid(shape) && (problem.op == Op::sum || problem.parameters.empty()),
          "a sum takes a power of two of lanes up to 1024, and from 64 of them up to 512 chunks");
  require(problem.parameters.empty() || problem.length * sizeof(T) >= 48,
          "only a row of at least 48 bytes takes lanes or chunks");
  Plan made = library_plan<T>(problem);
  made.task = "rows";
  made.workspace_bytes = DeviceSegmentedReduce::workspace_bytes;
  made.run = [=](const Call& call) {
    const library::DenseRows<Sum> rows{static_cast<const T*>(call.input),
                                       static_cast<WideSum<T>*>(call.output), problem.length};
    check(problem.parameters.empty()
              ? reduce_each<T>(problem.op, call, DeviceSegmentedReduce::workspace_bytes,
                               problem.results, problem.length)
              : library::launch_rows(shape, call.workspace, rows, problem.results, call.stream));
  };
  return made;
}

REDUCTION_LAB_KERNEL(plan, CommonTypes)

}  // namespace lab
