// A reducer whose elements are the vectors of another reducer's elements.
#pragma once

#include <reduction_lab/detail/thread/vectors.cuh>

namespace reduction_lab::detail {

template <typename Base>
struct OfVectors {
  using Input = Vector;
  using Accumulator = AccumulatorOf<Base>;
  using WideAccumulator = WideOf<Base>;
  using Output = OutputOf<Base>;
  static constexpr unsigned kLength = kVectorLength<InputOf<Base>>;
  Base base;

  __device__ Accumulator identity() const { return base.identity(); }
  __device__ Accumulator lift(Vector vector, std::size_t index) const {
    return detail::lift_vector_if(base, true, vector, index * kLength);
  }
  template <int N>
  __device__ Accumulator lift_vector(const Vector (&vectors)[N], std::size_t index,
                                     std::size_t step) const {
    if constexpr (kLiftsBatches<Base>) {
      return detail::lift_together<N>(base, vectors);
    } else {
      return detail::lift_each(*this, vectors, index, step);
    }
  }
  template <typename Value>
  __device__ Value combine(Value left, Value right) const {
    return base.combine(left, right);
  }
  __device__ Output finalize(Accumulator all, std::size_t count) const {
    return base.finalize(all, count * kLength);
  }
};

}  // namespace reduction_lab::detail
