// tuned, where only the last block reads the slots, and only once it knows that it is last.
// That is less traffic and one more round trip.
#include "common/tuned_variants.cuh"

namespace lab {

__global__ void __launch_bounds__(1024)
    reduce(library::Input<float> input, float* output, library::Workspace* workspace) {
  library::prefetch_workspace(workspace);
  double total = block_total<Sum>(input);
  if (threadIdx.x >= library::kWarp || !library::join_grid<Sum, false>(total, workspace)) return;
  if (threadIdx.x == 0) *output = total;
}

template <typename T>
Plan plan(const Problem& problem) {
  return plan_one_launch<T>(problem, reduce);
}

REDUCTION_LAB_KERNEL(plan, OnlyF32)

}  // namespace lab
