// Short segments: a block copies many to shared memory with wide loads, and a thread then reduces
// each.
#pragma once

#include <cuda_pipeline_primitives.h>

#include <reduction_lab/detail/arch/cache.cuh>

namespace reduction_lab::detail {

// It keeps the elements' alignment, and reads nothing outside them.
template <typename Element, unsigned Capacity>
class Tile {
 public:
  // Returns where they will be, once the block has called `wait`.
  __device__ const Element* fetch(const Element* elements, unsigned count) {
    constexpr unsigned kLength = kVectorLength<Element>;
    const unsigned shift = reinterpret_cast<std::uintptr_t>(elements) / sizeof(Element) % kLength;
    Element* copy = reinterpret_cast<Element*>(vectors_) + shift;
    const unsigned head = min(-shift % kLength, count);
    const unsigned inner = (count - head) / kLength * kLength;
    for (unsigned i = threadIdx.x * kLength; i < inner; i += blockDim.x * kLength) {
      __pipeline_memcpy_async(copy + head + i, elements + head + i, sizeof(Vector));
    }
    __pipeline_commit();
    const unsigned edge = threadIdx.x + (threadIdx.x < head ? 0 : inner);
    if (edge < count) copy[edge] = PlainLoad{}(elements + edge);
    return copy;
  }

  __device__ void wait() const {
    __pipeline_wait_prior(0);
    __syncthreads();
  }

 private:
  Vector vectors_[Capacity / kVectorLength<Element> + 1];
};

}  // namespace reduction_lab::detail
