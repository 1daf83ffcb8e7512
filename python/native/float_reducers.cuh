// The package's reducers of floats. Most are the library's, with another last step.
//
// Each reducer's kernels take seconds to compile, so similar operations share one.
#pragma once

#include <reduction_lab/reducers.cuh>

#include "outputs.cuh"

namespace ops {

using reduction_lab::Nan;
using namespace reduction_lab::reducers;

template <typename T>
struct SumOrMean : Sum<T> {
  using Real = detail::Real<T>;
  bool is_mean;

  static SumOrMean sum() { return {{}, false}; }
  static SumOrMean mean() { return {{}, true}; }

  __device__ Real finalize(Real all, std::size_t count) const {
    return is_mean ? Mean<T>{}.finalize(all, count) : Sum<T>::finalize(all, count);
  }
};

template <typename T>
struct Product {
  using Input = T;
  using Accumulator = detail::Real<T>;
  using Output = Accumulator;
  static constexpr bool ignores_index = true;

  __device__ Accumulator identity() const { return 1; }
  __device__ Accumulator lift(T value, std::size_t) const {
    return detail::convert<Accumulator>(value);
  }
  template <int N>
  __device__ Accumulator lift_vector(const T (&values)[N], std::size_t, std::size_t) const {
    return detail::lift_each(*this, values, 0, 0);
  }
  __device__ Accumulator combine(Accumulator left, Accumulator right) const {
    return detail::multiply(left, right);
  }
  __device__ Output finalize(Accumulator all, std::size_t) const { return all; }
};

// The variance or the standard deviation, for Formula::difference.
template <typename T>
struct Spread : Moments<T> {
  using Real = detail::Real<T>;
  using Output = Described<Real>;
  bool is_deviation;

  static Spread variance(double correction) { return {{correction}, false}; }
  static Spread deviation(double correction) { return {{correction}, true}; }

  __device__ Output finalize(detail::AccumulatorOf<Moments<T>> all, std::size_t count) const {
    const auto [variance, mean] = Moments<T>::finalize(all, count);
    const Real freedom = this->freedom(count);
    if (__builtin_expect(!is_deviation, true))
      return {variance, mean, detail::multiply(freedom, Real{0.5})};
    // A deviation of zero has a gradient of zero, as in PyTorch.
    const Real deviation = detail::square_root(variance);
    return {deviation, mean,
            deviation == 0 ? detail::infinity<Real>() : detail::multiply(freedom, deviation)};
  }
};

template <typename T>
inline constexpr bool kHasMean<Spread<T>> = true;

// For Formula::exponential.
template <typename T>
struct DescribedLogSumExp : LogSumExp<T> {
  using Output = Described<detail::Real<T>>;

  __device__ Output finalize(detail::AccumulatorOf<LogSumExp<T>> all, std::size_t count) const {
    return {LogSumExp<T>::finalize(all, count), all.shift, all.sum};
  }
};

// For Formula::product. The centre over the divisor is the norm's reciprocal.
template <typename T>
struct DescribedNorm : Norm<T> {
  using Real = detail::Real<T>;
  using Output = Described<Real>;
  bool has_statistics = true;

  __device__ Output finalize(detail::AccumulatorOf<Norm<T>> all, std::size_t count) const {
    const Real norm = Norm<T>::finalize(all, count);
    if (!has_statistics) return {norm, norm, norm};
    if constexpr (!std::is_same_v<T, __half>) {
      // The norm or its reciprocal may be out of range, so this takes that of scaled elements.
      if (__builtin_expect(norm > kLarge || (norm < 1 / kLarge && norm > 0), false)) {
        const Real divisor = norm > 1 ? kScale : 1 / kScale;
        const Real squared = norm > 1 ? 1 / (kScale * kScale) : kScale * kScale;
        all = {detail::multiply(all.plain, squared), detail::multiply(all.scaled, squared)};
        return {norm, detail::reciprocal(Norm<T>::finalize(all, count)), divisor};
      }
    }
    return {norm, detail::reciprocal(norm == 0 ? 1 : norm), 1};
  }

 private:
  static constexpr Real kLarge = std::is_same_v<Real, double> ? 0x1p900 : 0x1p100;
  static constexpr Real kScale = std::is_same_v<Real, double> ? 0x1p64 : 0x1p32;
};

template <typename Real>
__device__ __forceinline__ bool is_tie(Real value, Real extreme) {
  return value == extreme || value != value;
}

// The minimum or the maximum, and how many elements tie for it, for Formula::tie. NaN propagates.
template <typename T>
struct Ties {
  using Input = T;
  using Real = detail::Real<T>;
  struct Accumulator {
    Real greatest;  // of the elements times the sign
    Real ties;
  };
  using Output = Described<Real>;
  static constexpr bool ignores_index = true;
  static constexpr bool lifts_odd_counts = true;
  Real sign;

  static Ties minimum() { return {-1}; }
  static Ties maximum() { return {1}; }

  __device__ Accumulator identity() const { return {-detail::infinity<Real>(), 0}; }
  __device__ Accumulator lift(T value, std::size_t) const {
    return {detail::multiply(detail::convert<Real>(value), sign), 1};
  }
  template <int N>
  __device__ Accumulator lift_vector(const T (&values)[N], std::size_t, std::size_t) const {
    const Real extreme = sign > 0 ? Max<T, Nan::propagate>{}.lift_vector(values, 0, 0)
                                  : Min<T, Nan::propagate>{}.lift_vector(values, 0, 0);
    float ties = 0;
#pragma unroll
    for (int i = 0; i < N; ++i) {
      if (is_tie(detail::convert<Real>(values[i]), extreme)) ++ties;
    }
    return {detail::multiply(extreme, sign), detail::convert<Real>(ties)};
  }
  __device__ Accumulator combine(Accumulator left, Accumulator right) const {
    const Real greatest = detail::min_or_max_or_nan<false>(left.greatest, right.greatest);
    if (!is_tie(left.greatest, greatest)) return right;
    return {greatest,
            is_tie(right.greatest, greatest) ? detail::add(left.ties, right.ties) : left.ties};
  }
  __device__ Output finalize(Accumulator all, std::size_t) const {
    const Real extreme = detail::multiply(all.greatest, sign);
    return {extreme, extreme, all.ties};
  }
};

}  // namespace ops
