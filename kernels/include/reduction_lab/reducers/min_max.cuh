// The minimum, the maximum, and both at once.
#pragma once

#include <limits>
#include <reduction_lab/detail/reducer_traits.cuh>

namespace reduction_lab {

// With `skip`, the result is NaN only if every element is. With `propagate`, one is enough.
enum class Nan { skip, propagate };

namespace reducers {

// Negative zero is less than zero. With no element, the result is an infinity.
template <typename T, bool IsMin, Nan Nans, bool = std::is_integral_v<T>>
struct MinOrMax {
  using Input = T;
  using Accumulator = detail::Real<T>;
  using Output = T;
  static constexpr bool ignores_index = true;
  static constexpr bool is_exact = true;

  __device__ Accumulator identity() const {
    return Nans == Nan::skip ? detail::not_a_number<Accumulator>() : worst();
  }
  __device__ Accumulator lift(T value, std::size_t) const {
    return detail::convert<Accumulator>(value);
  }
  template <int N>
  __device__ Accumulator lift_vector(const T (&values)[N], std::size_t, std::size_t) const {
#if __CUDA_ARCH__ >= 800
    if constexpr (detail::kIsHalf<T> && N % detail::kVectorLength<T> == 0) {
      using Pair = std::conditional_t<std::is_same_v<T, __half>, __half2, __nv_bfloat162>;
      struct Pairs {
        Pair at[N / 2];
      };
      auto pairs = detail::bit_cast<Pairs>(values);
      const auto pick = [](Pair a, Pair b) {
        if constexpr (Nans == Nan::skip) {
          return IsMin ? __hmin2(a, b) : __hmax2(a, b);
        } else {
          return IsMin ? __hmin2_nan(a, b) : __hmax2_nan(a, b);
        }
      };
#pragma unroll
      for (int apart = 1; apart < N / 2; apart *= 2) {
#pragma unroll
        for (int i = 0; i + apart < N / 2; i += 2 * apart) {
          pairs.at[i] = pick(pairs.at[i], pairs.at[i + apart]);
        }
      }
      return combine(__low2float(pairs.at[0]), __high2float(pairs.at[0]));
    } else
#endif
      return detail::lift_each(*this, values, 0, 0);
  }
  __device__ Accumulator combine(Accumulator left, Accumulator right) const {
    if constexpr (Nans == Nan::skip) {
      return detail::min_or_max<IsMin>(left, right);
    } else {
      return detail::min_or_max_or_nan<IsMin>(left, right);
    }
  }
  __device__ Output finalize(Accumulator best, std::size_t count) const {
    return detail::convert<Output>(count == 0 ? worst() : best);
  }

 private:
  static __device__ Accumulator worst() {
    return IsMin ? detail::infinity<Accumulator>() : -detail::infinity<Accumulator>();
  }
};

// With no element, the result is the type's limit.
template <typename T, bool IsMin, Nan Nans>
struct MinOrMax<T, IsMin, Nans, true> {
  static constexpr bool kSigned = std::is_signed_v<T>;
  static constexpr T kWorst = IsMin ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
  using Input = T;
  using Accumulator =
      std::conditional_t<sizeof(T) <= 4, std::conditional_t<kSigned, int, unsigned>, T>;
  using Output = T;
  static constexpr bool ignores_index = true;
  static constexpr bool is_exact = true;

  __device__ Accumulator identity() const { return kWorst; }
  __device__ Accumulator lift(T value, std::size_t) const { return value; }
  template <int N>
  __device__ Accumulator lift_vector(const T (&values)[N], std::size_t, std::size_t) const {
    if constexpr (sizeof(T) == 1 && N == sizeof(detail::Vector)) {
      // Comparing 16-bit halves is one instruction on recent GPUs; comparing bytes is not.
      // The best half has the best upper byte, so each byte takes a turn as the upper one.
      const auto pick = [](unsigned a, unsigned b) {
        if constexpr (kSigned) return IsMin ? __vmins2(a, b) : __vmaxs2(a, b);
        return IsMin ? __vminu2(a, b) : __vmaxu2(a, b);
      };
      const auto both = [&](unsigned word) { return pick(word, word << 8); };
      const auto vector = detail::bit_cast<detail::Vector>(values);
      const unsigned best =
          pick(pick(both(vector.x), both(vector.y)), pick(both(vector.z), both(vector.w)));
      return static_cast<Accumulator>(pick(best, best << 16)) >> 24;
    } else {
      return detail::lift_each(*this, values, 0, 0);
    }
  }
  __device__ Accumulator combine(Accumulator left, Accumulator right) const {
    return IsMin ? ::min(left, right) : ::max(left, right);
  }
  __device__ Output finalize(Accumulator best, std::size_t) const {
    return static_cast<Output>(best);
  }
};

template <typename T, Nan Nans = Nan::skip>
using Min = MinOrMax<T, true, Nans>;
template <typename T, Nan Nans = Nan::skip>
using Max = MinOrMax<T, false, Nans>;

template <typename T>
struct Extremes {
  T minimum;
  T maximum;
};

template <typename T, Nan Nans = Nan::skip>
struct MinMax {
  using Low = Min<T, Nans>;
  using High = Max<T, Nans>;
  using Input = T;
  using Accumulator = Extremes<typename Low::Accumulator>;
  using Output = Extremes<T>;
  static constexpr bool ignores_index = true;
  static constexpr bool is_exact = true;

  __device__ Accumulator identity() const { return {Low{}.identity(), High{}.identity()}; }
  __device__ Accumulator lift(T value, std::size_t) const {
    return {Low{}.lift(value, 0), High{}.lift(value, 0)};
  }
  template <int N>
  __device__ Accumulator lift_vector(const T (&values)[N], std::size_t, std::size_t) const {
    return {Low{}.lift_vector(values, 0, 0), High{}.lift_vector(values, 0, 0)};
  }
  __device__ Accumulator combine(Accumulator left, Accumulator right) const {
    return {Low{}.combine(left.minimum, right.minimum),
            High{}.combine(left.maximum, right.maximum)};
  }
  __device__ Output finalize(Accumulator both, std::size_t count) const {
    return {Low{}.finalize(both.minimum, count), High{}.finalize(both.maximum, count)};
  }
};

}  // namespace reducers
}  // namespace reduction_lab
