// The variance and the mean in one pass, by the pairwise update of Chan, Golub and LeVeque.
//
// The mean is kept as a pivot near it, plus an offset. Elements that lie close together then
// subtract exactly, however large they are.
#pragma once

#include <reduction_lab/detail/reducer_traits.cuh>

namespace reduction_lab::reducers {

template <typename T>
struct VarianceAndMean {
  T variance;
  T mean;
};

// The variance divides by count - correction. It is NaN unless that is positive.
template <typename T>
struct Moments {
  static_assert(!std::is_integral_v<T>, "a variance is of floats");
  using Input = T;
  using Real = detail::Real<T>;
  struct Accumulator {
    Real count;
    Real pivot;
    Real offset;   // the mean, less the pivot
    Real squares;  // the sum of the squared distances from the mean
  };
  using Output = VarianceAndMean<Real>;
  static constexpr bool ignores_index = true;
  static constexpr bool lifts_odd_counts = true;

  double correction = 0;

  __device__ Accumulator identity() const { return {0, 0, 0, 0}; }
  __device__ Accumulator lift(T value, std::size_t) const { return lift_vector<1>({value}, 0, 0); }

  template <int N>
  __device__ Accumulator lift_vector(const T (&values)[N], std::size_t, std::size_t) const {
    const Real typical = typical_of(values);
    const Real pivot = detail::is_finite(typical) ? typical : 0;
    Real sum = 0;
    Real squares = 0;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      const Real distance = detail::subtract(detail::convert<Real>(values[i]), pivot);
      sum = detail::add(sum, distance);
      squares = detail::multiply_add(distance, distance, squares);
    }
    // The pivot is an element, so this subtraction cancels at most a factor of N.
    const Real offset = detail::multiply(sum, Real{1} / N);
    return {N, pivot, offset, detail::multiply_add(-sum, offset, squares)};
  }

  __device__ Accumulator combine(Accumulator left, Accumulator right) const {
    using detail::add, detail::multiply, detail::multiply_add, detail::subtract;
    const Real count = add(left.count, right.count);
    const Real inverse = detail::reciprocal(detail::min_or_max<false>(count, Real{1}));
    const Real apart = add(subtract(right.pivot, left.pivot), subtract(right.offset, left.offset));
    const Real weighted = multiply(apart, multiply(multiply(left.count, inverse), right.count));

    // The larger part's mean moves towards the other's, so a small part adds only a small error.
    const bool from_left = left.count >= right.count;
    const Real start = from_left ? left.pivot : right.pivot;
    const Real weight = multiply(from_left ? right.count : -left.count, inverse);
    const Real step = multiply_add(apart, weight, from_left ? left.offset : right.offset);
    // The pivot follows the mean, so an outlier never stays the pivot. The identity changes no bit.
    const Real pivot = weight != 0 && detail::is_finite(step) ? add(start, step) : start;
    // An infinity stays in the offset, and the opposite one makes it NaN.
    const Real offsets = add(left.offset, right.offset);
    const Real offset =
        detail::is_finite(offsets) ? subtract(step, subtract(pivot, start)) : offsets;
    return {count, pivot, offset, multiply_add(weighted, apart, add(left.squares, right.squares))};
  }

  __device__ Output finalize(Accumulator all, std::size_t count) const {
    const Real nan = detail::not_a_number<Real>();
    return {detail::divide(all.squares, freedom(count)),
            count > 0 ? detail::add(all.pivot, all.offset) : nan};
  }

  // The degrees of freedom, or NaN if there are none.
  __device__ Real freedom(std::size_t count) const {
    const auto given = static_cast<Real>(static_cast<double>(count) - correction);
    return count > 0 && given > 0 ? given : detail::not_a_number<Real>();
  }

 private:
  // The median of the first three elements, which one outlier cannot be.
  template <int N>
  static __device__ Real typical_of(const T (&values)[N]) {
    using detail::min_or_max;
    const auto first = detail::convert<Real>(values[0]);
    if constexpr (N < 3) {
      return first;
    } else {
      const auto second = detail::convert<Real>(values[1]);
      const auto third = detail::convert<Real>(values[2]);
      return min_or_max<false>(min_or_max<true>(first, second),
                               min_or_max<true>(min_or_max<false>(first, second), third));
    }
  }
};

}  // namespace reduction_lab::reducers
