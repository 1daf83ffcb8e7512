// The question's second kernel: four times work_32x12's threads, four terms a round.
// The asker took this for equal work; it is a third more.
#include "common/work.cuh"

namespace lab {

template <typename T>
Plan plan(const Problem& problem) {
  return plan_work<4>(problem, 128);
}

REDUCTION_LAB_KERNEL(plan, OnlyI32)

}  // namespace lab
