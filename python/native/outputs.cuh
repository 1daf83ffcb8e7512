// Where the package's results go, and the statistics that a backward pass reads.
#pragma once

#include <reduction_lab/detail/arguments.hpp>
#include <reduction_lab/detail/reducer_traits.cuh>

#include "call.hpp"

namespace ops {

namespace detail = reduction_lab::detail;

// See Formula.
template <typename Real>
struct alignas(2 * sizeof(Real)) Statistics {
  Real centre;
  Real divisor;
};

// A result with its statistics. The centre of a variance is its mean.
template <typename Real>
struct Described {
  Real value;
  Real centre;
  Real divisor;
};

// A result of floats is stored in the input's type.
template <typename Reducer>
using StoredOf = std::conditional_t<std::is_integral_v<detail::OutputOf<Reducer>>,
                                    detail::OutputOf<Reducer>, detail::InputOf<Reducer>>;

// The type that is stored if the results are converted. A reducer may name its own.
template <typename Reducer, typename = void>
struct ConvertedOf {
  using Type = std::conditional_t<detail::kIsHalf<StoredOf<Reducer>>, float, StoredOf<Reducer>>;
};
template <typename Reducer>
struct ConvertedOf<Reducer, std::void_t<typename Reducer::Converted>> {
  using Type = typename Reducer::Converted;
};

template <typename Reducer>
inline constexpr bool kHasMean = false;

template <typename Reducer>
struct Outputs : Results {
  using Result = detail::OutputOf<Reducer>;
  using Real = detail::Real<detail::InputOf<Reducer>>;
  using Stored = StoredOf<Reducer>;
  using Converted = typename ConvertedOf<Reducer>::Type;
  static constexpr bool kIsDescribed = std::is_same_v<Result, Described<Real>>;
  bool is_plain = !converted && !statistics;

  detail::Extent first_extent(std::size_t count) const { return extent(first, count); }
  detail::Extent second_extent(std::size_t count) const {
    return extent(second, second ? count : 0);
  }
  // A result of a few elements has time for only one choice, so the usual case comes first.
  __device__ void store(std::int64_t place, Result result) const {
    if (__builtin_expect(is_plain, true)) return store_as<Stored>(place, result);
    converted ? store_as<Converted>(place, result) : store_as<Stored>(place, result);
    if constexpr (kIsDescribed) {
      if (statistics) {
        static_cast<Statistics<Real>*>(statistics)[place] = {result.centre, result.divisor};
      }
    }
  }

 private:
  detail::Extent extent(void* array, std::size_t count) const {
    return converted ? detail::extent(static_cast<Converted*>(array), count)
                     : detail::extent(static_cast<Stored*>(array), count);
  }
  template <typename Type>
  __device__ void store_as(std::int64_t place, Result result) const {
    if constexpr (kIsDescribed) {
      static_cast<Type*>(first)[place] = detail::convert<Type>(result.value);
      if constexpr (kHasMean<Reducer>) {
        if (second) static_cast<Type*>(second)[place] = detail::convert<Type>(result.centre);
      }
    } else {
      static_cast<Type*>(first)[place] = detail::convert<Type>(result);
    }
  }
};

}  // namespace ops
