// reduce6 as NVIDIA's reduction sample timed it in CUDA 8.0 to 10.2, with a cudaMemset.
// That sample reused its input array for the partial sums. It cleared the whole array first, while
// its timer ran, so it wrote as many bytes as it read.
#include "common/finishes.cuh"

namespace lab {

template <typename T>
Plan plan(const Problem& problem) {
  const std::size_t input_bytes = problem.n * sizeof(T);
  Plan made = relaunch(problem, first_launch_for<T>(problem), Load::many, [=](const Call& call) {
    check(cudaMemsetAsync(call.input, 0, input_bytes, call.stream));
  });
  made.destroys_input = true;
  return made;
}

REDUCTION_LAB_KERNEL(plan, TeachingTypes)

}  // namespace lab
