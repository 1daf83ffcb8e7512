// log(sum(exp(x))) in one pass. The sum is scaled by the greatest element, so it cannot overflow.
#pragma once

#include <reduction_lab/reducers/min_max.cuh>

namespace reduction_lab::reducers {

// With no element, the result is minus infinity.
template <typename T>
struct LogSumExp {
  static_assert(!std::is_integral_v<T>, "logsumexp is of floats");
  using Input = T;
  using Real = detail::Real<T>;
  struct Accumulator {
    Real shift;  // the greatest element, or the nearest finite number to it
    Real sum;    // of exp(element - shift)
  };
  using Output = Real;
  static constexpr bool ignores_index = true;
  static constexpr bool lifts_odd_counts = true;
  static constexpr Real kLargest = std::numeric_limits<Real>::max();

  __device__ Accumulator identity() const { return {-kLargest, 0}; }
  __device__ Accumulator lift(T value, std::size_t) const { return lift_vector<1>({value}, 0, 0); }

  template <int N>
  __device__ Accumulator lift_vector(const T (&values)[N], std::size_t, std::size_t) const {
    const Real greatest = Max<T>{}.lift_vector(values, 0, 0);
    const Real shift =
        detail::min_or_max<true>(detail::min_or_max<false>(greatest, -kLargest), kLargest);
    Real sum = 0;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      const Real below = detail::subtract(detail::convert<Real>(values[i]), shift);
      sum = detail::add(sum, detail::exponential(below));
    }
    return {shift, sum};
  }

  __device__ Accumulator combine(Accumulator left, Accumulator right) const {
    const Real apart = detail::subtract(left.shift, right.shift);
    const Real scale = detail::exponential(-detail::magnitude(apart));
    const Accumulator high = apart > 0 ? left : right;
    const Real low_sum = apart > 0 ? right.sum : left.sum;
    return {high.shift, detail::multiply_add(low_sum, scale, high.sum)};
  }

  __device__ Output finalize(Accumulator all, std::size_t) const {
    return detail::add(all.shift, detail::logarithm(all.sum));
  }
};

}  // namespace reduction_lab::reducers
