// The sum and the mean.
#pragma once

#include <reduction_lab/detail/reducer_traits.cuh>

namespace reduction_lab::reducers {

// Floats add up in float, or in double if that is their type.
template <typename T, bool = std::is_integral_v<T>>
struct Sum {
  using Input = T;
  using Accumulator = detail::Real<T>;
  using WideAccumulator = double;  // where the data cancel, the last few additions lose the most
  using Output = Accumulator;
  static constexpr bool ignores_index = true;

  // Only negative zero leaves every value unchanged, negative zero included.
  __device__ Accumulator identity() const { return Accumulator(-0.0); }
  __device__ Accumulator lift(T value, std::size_t) const {
    return detail::convert<Accumulator>(value);
  }
  template <int N>
  __device__ Accumulator lift_vector(const T (&values)[N], std::size_t, std::size_t) const {
    return detail::lift_each(*this, values, 0, 0);
  }
  template <typename Value>
  __device__ Value combine(Value left, Value right) const {
    return detail::add(left, right);
  }
  __device__ Output finalize(Accumulator sum, std::size_t count) const {
    return count == 0 ? 0 : sum;
  }
};

// Integers add up in 64 bits, and wrap.
template <typename T>
struct Sum<T, true> {
  using Input = T;
  using Accumulator = std::uint64_t;
  using Output = std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>;
  static constexpr bool ignores_index = true;
  static constexpr bool zero_is_identity = true;
  static constexpr bool is_exact = true;

  __device__ Accumulator identity() const { return 0; }
  __device__ Accumulator lift(T value, std::size_t) const {
    return static_cast<Accumulator>(value);
  }
  template <int N>
  __device__ Accumulator lift_vector(const T (&values)[N], std::size_t, std::size_t) const {
#if __CUDA_ARCH__ >= 610
    if constexpr (sizeof(T) == 1 && N == sizeof(detail::Vector)) {
      using Four = std::conditional_t<std::is_signed_v<T>, int, unsigned>;
      const auto fours = detail::bit_cast<detail::Elements<Four>>(values);
      Four sum = 0;
      for (Four four : fours.at) sum = __dp4a(four, Four{0x01010101}, sum);
      return static_cast<Accumulator>(sum);
    } else
#endif
        if constexpr (sizeof(T) < sizeof(int) && N <= 1024) {
      int sum = 0;
#pragma unroll
      for (int i = 0; i < N; ++i) sum += values[i];
      return static_cast<Accumulator>(sum);
    } else {
      return detail::lift_each(*this, values, 0, 0);
    }
  }
  __device__ Accumulator combine(Accumulator left, Accumulator right) const { return left + right; }
  __device__ Output finalize(Accumulator sum, std::size_t) const {
    return static_cast<Output>(sum);
  }
};

// The mean of no element is NaN.
template <typename T>
struct Mean : Sum<T> {
  static_assert(!std::is_integral_v<T>, "a mean is of floats");
  using Output = detail::Real<T>;

  __device__ Output finalize(Output sum, std::size_t count) const {
    return detail::divide(sum, static_cast<Output>(count));
  }
};

}  // namespace reduction_lab::reducers
