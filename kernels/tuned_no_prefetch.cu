// tuned without the prefetch of its slot and ticket.
// The finish then waits for them to come from DRAM.
#include "common/tuned_variants.cuh"

namespace lab {

__global__ void __launch_bounds__(1024)
    reduce(library::Input<float> input, float* output, library::Workspace* workspace) {
  double total = block_total<Sum>(input);
  if (threadIdx.x >= library::kWarp || !library::join_grid<Sum>(total, workspace)) return;
  if (threadIdx.x == 0) *output = total;
}

template <typename T>
Plan plan(const Problem& problem) {
  return plan_one_launch<T>(problem, reduce);
}

REDUCTION_LAB_KERNEL(plan, OnlyF32)

}  // namespace lab
