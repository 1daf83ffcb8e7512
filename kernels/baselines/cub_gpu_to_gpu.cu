// CUB's sum when told to give the same bits on every card. It is still not exact.
#include "common/cub_determinism.cuh"

namespace lab {

template <typename T>
Plan plan(const Problem& problem) {
  return plan_cub_repeating<T, Repeats::on_any_card>(problem);
}

REDUCTION_LAB_KERNEL(plan, OnlyF32)

}  // namespace lab
