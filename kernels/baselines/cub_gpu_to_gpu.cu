// CUB's sum when told to give the same bits on every card. It is still not exact.
#include "common/cub_determinism.cuh"

namespace lab {

// CUB 3.5.0 does not renormalise a thread's sum after its last addition, and the result is wrong
// once a thread has about 512 elements. It launches five times the threads that can be resident.
// Its block size need not divide an SM's threads, so the limit here is an eighth lower.
inline std::size_t max_elements() {
  return std::size_t{448} * 5 * device_attribute(cudaDevAttrMultiProcessorCount) *
         device_attribute(cudaDevAttrMaxThreadsPerMultiProcessor);
}

template <typename T>
Plan plan(const Problem& problem) {
  Plan made = plan_cub_repeating<T, Repeats::on_any_card>(problem);
  require(problem.n <= max_elements(), "on this card, this mode of CUB can give wrong sums past " +
                                           std::to_string(max_elements()) + " elements");
  return made;
}

REDUCTION_LAB_KERNEL(plan, OnlyF32)

}  // namespace lab
