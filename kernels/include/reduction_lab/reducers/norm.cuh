// The Euclidean norm, and the largest absolute value. With no element, both are 0.
#pragma once

#include <reduction_lab/reducers/min_max.cuh>
#include <reduction_lab/reducers/sum.cuh>

namespace reduction_lab::detail {

template <typename T, int N, typename Scale>
__device__ Real<T> squares_of(const T (&values)[N], Scale scaled) {
  Real<T> squares = 0;
#pragma unroll
  for (int i = 0; i < N; ++i) {
    const Real<T> element = scaled(detail::convert<Real<T>>(values[i]));
    squares = detail::multiply_add(element, element, squares);
  }
  return squares;
}

}  // namespace reduction_lab::detail

namespace reduction_lab::reducers {

// A norm that fits its type comes out right, as in BLAS. A few elements at a time are squared as
// they are. Only if their sum leaves the safe range are they scaled, and squared again.
template <typename T>
struct Norm {
  static_assert(!std::is_integral_v<T>, "a norm is of floats");
  using Input = T;
  using Real = detail::Real<T>;
  struct Accumulator {
    Real plain;
    // If positive, the squares of huge elements, times kDown each. If negative, minus the squares
    // of tiny elements, times kUp each. Beside a huge element, the tiny ones do not count.
    Real scaled;
  };
  using Output = Real;
  static constexpr bool ignores_index = true;
  static constexpr bool lifts_odd_counts = true;

  __device__ Accumulator identity() const { return {0, 0}; }
  __device__ Accumulator lift(T value, std::size_t) const { return lift_vector<1>({value}, 0, 0); }

  template <int N>
  __device__ Accumulator lift_vector(const T (&values)[N], std::size_t, std::size_t) const {
    const Real plain = detail::squares_of(values, [](Real value) { return value; });
    const Real zero = detail::identity_of(*this).plain;  // see hidden_zero
    if (__builtin_expect(!(plain < kLeast || plain > kMost), true)) return {plain, zero};
    const Real scale = plain < kLeast ? kUp : kDown;
    const Real scaled =
        detail::squares_of(values, [=](Real x) { return detail::multiply(x, scale); });
    return {zero, plain < kLeast ? -scaled : scaled};
  }

  __device__ Accumulator combine(Accumulator left, Accumulator right) const {
    const Real greater = detail::min_or_max<false>(left.scaled, right.scaled);
    const Real lesser = detail::min_or_max<true>(left.scaled, right.scaled);
    return {detail::add(left.plain, right.plain),
            greater > 0 && lesser < 0 ? greater : detail::add(greater, lesser)};
  }

  __device__ Real finalize(Accumulator all, std::size_t) const {
    using detail::multiply, detail::multiply_add, detail::square_root;
    if (__builtin_expect(all.scaled == 0, true)) return square_root(all.plain);
    const bool is_huge = all.scaled > 0;
    const bool is_tiny = !is_huge && all.plain == 0;
    const Real squares = is_huge ? multiply_add(multiply(all.plain, kDown), kDown, all.scaled)
                         : is_tiny
                             ? detail::magnitude(all.scaled)
                             : multiply_add(multiply(all.scaled, -1 / kUp), 1 / kUp, all.plain);
    return multiply(square_root(squares), is_huge ? 1 / kDown : is_tiny ? 1 / kUp : 1);
  }

 private:
  // A sum above kLeast has lost nothing to underflow, and 2^44 sums below kMost do not overflow.
  static constexpr bool kIsDouble = std::is_same_v<Real, double>;
  static constexpr Real kLeast = kIsDouble ? 0x1p-900 : 0x1p-100;
  static constexpr Real kMost = kIsDouble ? 0x1p960 : 0x1p80;
  static constexpr Real kUp = kIsDouble ? 0x1p564 : 0x1p88;
  static constexpr Real kDown = kIsDouble ? 0x1p-514 : 0x1p-66;
};

// A float holds the square of any __half.
template <>
struct Norm<__half> : Sum<__half> {
  __device__ float lift(__half value, std::size_t) const { return lift_vector<1>({value}, 0, 0); }
  template <int N>
  __device__ float lift_vector(const __half (&values)[N], std::size_t, std::size_t) const {
    return detail::squares_of(values, [](float value) { return value; });
  }
  __device__ float finalize(float squares, std::size_t count) const {
    return count == 0 ? 0 : detail::square_root(squares);
  }
};

template <typename T, Nan Nans = Nan::skip>
struct AbsMax : Max<T, Nans> {
  static_assert(!std::is_integral_v<T>, "the largest absolute value is of floats");
  using Real = detail::Real<T>;

  __device__ Real lift(T value, std::size_t) const {
    return detail::magnitude(detail::convert<Real>(value));
  }
  template <int N>
  __device__ Real lift_vector(const T (&values)[N], std::size_t, std::size_t) const {
    return detail::lift_each(*this, values, 0, 0);
  }
  __device__ T finalize(Real largest, std::size_t count) const {
    return detail::convert<T>(count == 0 ? Real{0} : largest);
  }
};

}  // namespace reduction_lab::reducers
