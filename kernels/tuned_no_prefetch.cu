// tuned on a large input, without fetching a block's slot into L2 as the block starts.
// Whoever reads the slot may then have to wait for memory.
#include "common/tuned_variants.cuh"

namespace lab {

__global__ void __launch_bounds__(1024, 1)
    reduce(library::Input<float> input, float* output, library::Workspace* workspace) {
  const library::Word ticket =
      library::take_ticket(workspace->tickets + library::group_of(blockIdx.x));
  float sum = thread_share<Sum>(input);
  if (library::join_grid<Sum, 2>(sum, workspace, ticket) && threadIdx.x == 0) *output = sum;
}

template <typename T>
Plan plan(const Problem& problem) {
  return plan_one_launch<T, 2>(problem, reduce);
}

REDUCTION_LAB_KERNEL(plan, OnlyF32)

}  // namespace lab
