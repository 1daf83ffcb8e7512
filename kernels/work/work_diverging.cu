// A control: work_32x12 with a loop that diverges.
// Odd lanes go round once more and add nothing, so each warp splits once, at the loop's branch.
// With `together` at 1 the lanes of a warp agree, and the loop is otherwise the same.
#include "common/work.cuh"

namespace lab {

// Neighbouring threads agree in runs of `Run`.
template <unsigned Run>
__global__ void diverging(unsigned* sums, unsigned rounds, unsigned salt) {
  const unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned sum = thread + salt;
#pragma unroll 1
  for (unsigned j = 0; j < rounds + threadIdx.x / Run % 2; ++j) {
    for (unsigned k = 1; k <= 12; ++k) sum += j < rounds ? j * (j + k) : 0;
  }
  sums[thread] = sum;
}

template <typename T>
Plan plan(const Problem& problem) {
  const auto kernel = problem.parameter("together", 0) ? diverging<32> : diverging<1>;
  return plan_work<12>(problem, 32, kRounds, kernel);
}

REDUCTION_LAB_KERNEL(plan, OnlyI32)

}  // namespace lab
