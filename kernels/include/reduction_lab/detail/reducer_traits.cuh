// How the kernels call a reducer, with a default for each member that is optional.
#pragma once

#include <cstddef>
#include <reduction_lab/detail/arch/arithmetic.cuh>
#include <reduction_lab/detail/tuning/shape.hpp>
#include <utility>

namespace reduction_lab::detail {

template <typename Reducer>
using InputOf = typename Reducer::Input;
template <typename Reducer>
using AccumulatorOf = typename Reducer::Accumulator;
template <typename Reducer>
using OutputOf = typename Reducer::Output;

template <typename Reducer, typename = void>
struct Wide {
  using Type = AccumulatorOf<Reducer>;
};
template <typename Reducer>
struct Wide<Reducer, std::void_t<typename Reducer::WideAccumulator>> {
  using Type = typename Reducer::WideAccumulator;
};
template <typename Reducer>
using WideOf = typename Wide<Reducer>::Type;

template <typename Reducer, typename = void>
inline constexpr bool kHasLiftVector = false;
template <typename Reducer>
inline constexpr bool kHasLiftVector<
    Reducer, std::void_t<decltype(std::declval<const Reducer&>().lift_vector(
                 std::declval<const InputOf<Reducer> (&)[2]>(), std::size_t{}, std::size_t{}))>> =
    true;

template <typename Reducer, typename = void>
inline constexpr bool kHasWarpReduce = false;
template <typename Reducer>
inline constexpr bool kHasWarpReduce<Reducer, std::void_t<decltype(&Reducer::warp_reduce)>> = true;

template <typename Reducer, typename = void>
inline constexpr bool kIgnoresIndex = false;
template <typename Reducer>
inline constexpr bool kIgnoresIndex<Reducer, std::enable_if_t<Reducer::ignores_index>> = true;

template <typename Reducer, typename = void>
inline constexpr bool kZeroIsIdentity = false;
template <typename Reducer>
inline constexpr bool kZeroIsIdentity<Reducer, std::enable_if_t<Reducer::zero_is_identity>> = true;

// The library's own reducers can. Any other is promised an even number.
template <typename Reducer, typename = void>
inline constexpr bool kLiftsOddCounts = false;
template <typename Reducer>
inline constexpr bool kLiftsOddCounts<Reducer, std::enable_if_t<Reducer::lifts_odd_counts>> = true;

// An exact reducer, such as a maximum, gives the same bits in any order. So a kernel may choose the
// order by the elements' addresses.
template <typename Reducer, typename = void>
inline constexpr bool kIsExact = false;
template <typename Reducer>
inline constexpr bool kIsExact<Reducer, std::enable_if_t<Reducer::is_exact>> = true;

// The kernels combine numbers freely, and take more care over how often they combine a struct.
template <typename Reducer>
inline constexpr bool kIsCostlyToCombine = std::is_class_v<AccumulatorOf<Reducer>>;

// True of argmin and argmax, whose result is one of the elements. Their `key_of_best` ranks a whole
// vector in a few instructions, so only the best of a thread's vectors has to be lifted.
template <typename Reducer>
inline constexpr bool kRanksVectors = false;

inline constexpr std::size_t kMaxAccumulatorBytes = 128;

template <typename Reducer>
constexpr void require_reducer() {
  static_assert(kIsSupported<InputOf<Reducer>>,
                "elements are integers, bool, __half, __nv_bfloat16, float or double");
  static_assert(std::is_trivially_copyable_v<Reducer>, "a reducer is copied to the device");
  static_assert(std::is_trivially_copyable_v<AccumulatorOf<Reducer>> &&
                    std::is_default_constructible_v<AccumulatorOf<Reducer>>,
                "an Accumulator is trivially copyable and has a default constructor");
  static_assert(sizeof(WideOf<Reducer>) <= kMaxAccumulatorBytes &&
                    sizeof(AccumulatorOf<Reducer>) <= kMaxAccumulatorBytes,
                "an Accumulator has at most 128 bytes");
}

// The reducer's identity, with its zeros hidden. `Value` is its type, if not the accumulator's.
template <typename Value = void, typename Reducer>
__device__ __forceinline__ auto identity_of(const Reducer& reducer) {
  using Result = std::conditional_t<std::is_void_v<Value>, AccumulatorOf<Reducer>, Value>;
  using Word = std::conditional_t<sizeof(Result) % 8 == 0, std::uint64_t, unsigned>;
  auto identity = detail::convert<Result>(reducer.identity());
  constexpr unsigned kCount = (sizeof(Result) + sizeof(Word) - 1) / sizeof(Word);
  Word words[kCount] = {};
  memcpy(words, &identity, sizeof(identity));
  // nvcc does not always unroll a range-based loop, and then keeps its array in local memory.
#pragma unroll
  for (unsigned i = 0; i < kCount; ++i) {
    words[i] = words[i] == 0 ? static_cast<Word>(hidden_zero()) : words[i];
  }
  memcpy(static_cast<void*>(&identity), words, sizeof(identity));
  return identity;
}

// Pairwise, for a short dependency chain and a small rounding error. `term(i)` is the i-th value.
template <int Count, int First = 0, typename Reducer, typename Term>
__device__ __forceinline__ auto combine_tree(const Reducer& reducer, const Term& term) {
  if constexpr (Count == 1) {
    return term(First);
  } else {
    return reducer.combine(
        detail::combine_tree<Count / 2, First>(reducer, term),
        detail::combine_tree<Count - Count / 2, First + Count / 2>(reducer, term));
  }
}

template <typename Reducer, int N>
__device__ __forceinline__ auto lift_each(const Reducer& reducer,
                                          const InputOf<Reducer> (&values)[N], std::size_t index,
                                          std::size_t step) {
  return detail::combine_tree<N>(reducer,
                                 [&](int i) { return reducer.lift(values[i], index + i * step); });
}

// values[i] is the element at index + i * step.
template <typename Reducer, int N>
__device__ __forceinline__ AccumulatorOf<Reducer> lift_all(const Reducer& reducer,
                                                           const InputOf<Reducer> (&values)[N],
                                                           std::size_t index, std::size_t step) {
  if constexpr (kHasLiftVector<Reducer>) {
    return reducer.lift_vector(values, index, step);
  } else {
    return detail::lift_each(reducer, values, index, step);
  }
}

// What lies outside the input is loaded as zeros. A reducer with lift_vector lifts those too, which
// saves a branch. Any other sees only real elements.
template <typename Reducer, typename Lift>
__device__ __forceinline__ AccumulatorOf<Reducer> unless_padding(const Reducer& reducer,
                                                                 bool inside, const Lift& lift) {
  if constexpr (kHasLiftVector<Reducer>) {
    const AccumulatorOf<Reducer> lifted = lift();
    return inside || kZeroIsIdentity<Reducer> ? lifted : detail::identity_of(reducer);
  } else {
    if (!inside) return detail::identity_of(reducer);
    return lift();
  }
}

template <typename Reducer>
__device__ __forceinline__ auto lift_vector_if(const Reducer& reducer, bool inside, Vector vector,
                                               std::size_t index) {
  return detail::unless_padding(reducer, inside, [&] {
    return detail::lift_all(reducer, detail::bit_cast<Elements<InputOf<Reducer>>>(vector).at, index,
                            1);
  });
}

}  // namespace reduction_lab::detail
