// CUB's sum when told that the bits need not repeat: blocks finish with atomic additions.
#include "common/cub_determinism.cuh"

namespace lab {

template <typename T>
Plan plan(const Problem& problem) {
  return plan_cub_repeating<T, Repeats::never>(problem);
}

REDUCTION_LAB_KERNEL(plan, OnlyF32)

}  // namespace lab
