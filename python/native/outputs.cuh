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
struct Outputs : Results {
  using Result = detail::OutputOf<Reducer>;
  using Real = detail::Real<detail::InputOf<Reducer>>;
  using Stored = StoredOf<Reducer>;
  using Converted = typename ConvertedOf<Reducer>::Type;

  detail::Extent first_extent(std::size_t count) const { return extent(first, count); }
  detail::Extent second_extent(std::size_t count) const {
    return extent(second, second ? count : 0);
  }
  __device__ void store(std::int64_t place, Result result) const {
    if constexpr (std::is_same_v<Result, Described<Real>>) {
      store_in(first, place, result.value);
      if (second) store_in(second, place, result.centre);
      if (statistics) {
        static_cast<Statistics<Real>*>(statistics)[place] = {result.centre, result.divisor};
      }
    } else {
      store_in(first, place, result);
    }
  }

 private:
  detail::Extent extent(void* array, std::size_t count) const {
    return converted ? detail::extent(static_cast<Converted*>(array), count)
                     : detail::extent(static_cast<Stored*>(array), count);
  }
  template <typename Value>
  __device__ void store_in(void* array, std::int64_t place, Value value) const {
    if (!std::is_same_v<Converted, Stored> && converted) {
      static_cast<Converted*>(array)[place] = detail::convert<Converted>(value);
    } else {
      static_cast<Stored*>(array)[place] = detail::convert<Stored>(value);
    }
  }
};

}  // namespace ops
