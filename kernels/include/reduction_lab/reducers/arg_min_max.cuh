// The first index of the minimum or of the maximum.
#pragma once

#include <reduction_lab/detail/warp/redux.cuh>
#include <reduction_lab/reducers/min_max.cuh>

namespace reduction_lab::reducers {

// The greater is the better, by `key` and then by `earliness`.
struct Candidate {
  std::uint64_t key;
  // ~(2 * index), less 1 where the value is known to be negative zero, which shares zero's key.
  std::uint64_t earliness;
};

// The two zeros are equal. If NaN is skipped and there is nothing else, the index is 0.
// With no element, it is -1.
template <typename T, bool IsMin, Nan Nans>
struct ArgMinOrMax {
  using Input = T;
  using Accumulator = Candidate;
  using Output = std::int64_t;
  static constexpr bool lifts_odd_counts = true;
  static constexpr bool is_exact = true;

  using Extreme = MinOrMax<T, IsMin, Nans>;
  using Value = typename Extreme::Accumulator;
  using Key = std::conditional_t<sizeof(T) == 8, std::uint64_t, unsigned>;
  static constexpr bool kFloat = !std::is_integral_v<T>;
  static constexpr Key kSign = Key{1} << (8 * sizeof(Key) - 1);
  static constexpr Key kInfinity = Key(sizeof(Key) == 8 ? 0x7ffULL << 52 : 0xffULL << 23);
  static constexpr Key kFlipped = (std::is_signed_v<T> ? kSign : 0) ^ (IsMin ? ~Key{0} : 0);
  static constexpr Key kKeyOfNan = Nans == Nan::skip ? 0 : ~Key{0};

  static __device__ Key key_of(Value value) {
    const auto bits = detail::bit_cast<Key>(value);
    if constexpr (kFloat) {
      const Key size = bits & ~kSign;
      return size > kInfinity ? kKeyOfNan : (bits >= kSign) == IsMin ? kSign + size : kSign - size;
    } else {
      return bits ^ kFlipped;
    }
  }

  template <int N>
  static __device__ Key key_of_best(const T (&values)[N]) {
    return key_of(Extreme{}.lift_vector(values, 0, 0));
  }

  __device__ Candidate identity() const { return {0, 0}; }
  __device__ Candidate lift(T value, std::size_t index) const {
    return {key_of(detail::convert<Value>(value)), ~(2 * index)};
  }
  // Finding the best value and then its place takes fewer instructions than a key for each.
  template <int N>
  __device__ Candidate lift_vector(const T (&values)[N], std::size_t index,
                                   std::size_t step) const {
    const Value best = Extreme{}.lift_vector(values, 0, 0);
    const auto bits = detail::bit_cast<Key>(best);
    const Key compared = kFloat && (bits & ~kSign) == 0 ? ~kSign : ~Key{0};
    unsigned first = 0;
#pragma unroll
    for (int i = N - 1; i >= 0; --i) {
      const auto other = detail::bit_cast<Key>(detail::convert<Value>(values[i]));
      if (((other ^ bits) & compared) == 0) first = i;
    }
    if constexpr (kFloat) {
      if (best != best) {  // one NaN need not have the bits of another
#pragma unroll
        for (int i = N - 1; i >= 0; --i) {
          const auto other = detail::convert<Value>(values[i]);
          if (other != other) first = i;
        }
      }
    }
    return {key_of(best), ~(2 * (index + first * step))};
  }
  __device__ Candidate combine(Candidate left, Candidate right) const {
    const auto ours = static_cast<Key>(left.key);
    const auto theirs = static_cast<Key>(right.key);
    return ours > theirs || (ours == theirs && left.earliness > right.earliness) ? left : right;
  }
  __device__ Candidate warp_reduce(Candidate own) const {
    const Key best = detail::warp_greatest(static_cast<Key>(own.key));
    return {best, detail::warp_greatest(static_cast<Key>(own.key) == best ? own.earliness : 0)};
  }
  __device__ Output finalize(Candidate found, std::size_t count) const {
    return count == 0 ? -1 : static_cast<Output>(~found.earliness / 2);
  }
};

template <typename T, Nan Nans = Nan::skip>
using ArgMin = ArgMinOrMax<T, true, Nans>;
template <typename T, Nan Nans = Nan::skip>
using ArgMax = ArgMinOrMax<T, false, Nans>;

}  // namespace reduction_lab::reducers

namespace reduction_lab::detail {

template <typename T, bool IsMin, Nan Nans>
inline constexpr bool kRanksVectors<reducers::ArgMinOrMax<T, IsMin, Nans>> = true;

}  // namespace reduction_lab::detail
