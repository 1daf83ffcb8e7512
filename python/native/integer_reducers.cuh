// The package's reducers of integers and of truth values.
//
// Each reducer's kernels take seconds to compile, so all types of one width share them. They read
// the elements as unsigned integers, and the reducer's members say what the bits mean.
#pragma once

#include <reduction_lab/reducers.cuh>

#include "outputs.cuh"

namespace ops {

using namespace reduction_lab::reducers;

template <typename T>
using Bits = std::conditional_t<sizeof(T) <= 2,
                                std::conditional_t<sizeof(T) == 1, std::uint8_t, std::uint16_t>,
                                std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

// Zero for an unsigned type.
template <typename T>
inline constexpr Bits<T> kSignBit = Bits<T>{!std::is_unsigned_v<T>} << (8 * sizeof(T) - 1);

// Gives `Base` each element with only some bits kept, and then some flipped.
template <typename Base>
struct Masked : Base {
  using U = detail::InputOf<Base>;
  static constexpr bool zero_is_identity = false;
  U kept;
  U flipped;

  __device__ auto lift(U value, std::size_t) const { return Base::lift(masked(value), 0); }
  template <int N>
  __device__ auto lift_vector(const U (&values)[N], std::size_t, std::size_t) const {
    U changed[N];
    if constexpr (sizeof(U) == 1 && N % sizeof(detail::Vector) == 0) {
      unsigned words[N / 4];
      memcpy(words, values, N);
      for (unsigned& word : words) word = (word & kept * 0x01010101U) ^ flipped * 0x01010101U;
      memcpy(changed, words, N);
    } else {
#pragma unroll
      for (int i = 0; i < N; ++i) changed[i] = masked(values[i]);
    }
    return Base::lift_vector(changed, 0, 0);
  }

 private:
  __device__ U masked(U value) const { return (value & kept) ^ flipped; }
};

// Flipping the sign bit adds its value to a signed element, which the last step takes off again.
template <typename U>
struct IntegerSum : Masked<Sum<U>> {
  template <typename T>
  static IntegerSum of() {
    return {{{}, std::numeric_limits<U>::max(), kSignBit<T>}};
  }

  __device__ std::uint64_t finalize(std::uint64_t all, std::size_t count) const {
    return all - std::uint64_t{count} * this->flipped;
  }
};

// Flipping the sign bit gives signed elements the order of unsigned ones, and flipping every bit
// reverses that order. Some element is true if the greatest is, and all are if the least is.
template <typename U>
struct Extreme : Masked<Max<U>> {
  using Converted = std::uint8_t;
  static constexpr U kEveryBit = std::numeric_limits<U>::max();
  bool is_truth;

  template <typename T>
  static Extreme maximum() {
    return {{{}, kEveryBit, kSignBit<T>}, false};
  }
  template <typename T>
  static Extreme minimum() {
    return {{{}, kEveryBit, kEveryBit ^ kSignBit<T>}, false};
  }
  // A float's sign is dropped, since negative zero is false.
  template <typename T>
  static Extreme any() {
    return {{{}, std::is_integral_v<T> ? kEveryBit : U{kEveryBit >> 1}, 0}, true};
  }
  template <typename T>
  static Extreme all() {
    return {{{}, any<T>().kept, kEveryBit}, true};
  }

  __device__ U finalize(detail::AccumulatorOf<Max<U>> greatest, std::size_t) const {
    const auto extreme = static_cast<U>(greatest ^ this->flipped);
    return is_truth && extreme > 1 ? 1 : extreme;
  }
};

// The product has 64 bits, and wraps.
template <typename U>
struct IntegerProduct {
  using Input = U;
  using Accumulator = std::uint64_t;
  using Output = std::uint64_t;
  static constexpr bool ignores_index = true;
  static constexpr bool is_exact = true;
  U sign_bit;
  U most;  // 1 for bool, of which any byte but zero is true

  template <typename T>
  static IntegerProduct of() {
    return {kSignBit<T>, std::is_same_v<T, bool> ? U{1} : std::numeric_limits<U>::max()};
  }

  __device__ Accumulator identity() const { return 1; }
  __device__ Accumulator lift(U value, std::size_t) const {
    if (sizeof(U) == 1 && value > most) value = most;
    return (Accumulator{value} ^ sign_bit) - sign_bit;
  }
  template <int N>
  __device__ Accumulator lift_vector(const U (&values)[N], std::size_t, std::size_t) const {
    return detail::lift_each(*this, values, 0, 0);
  }
  __device__ Accumulator combine(Accumulator left, Accumulator right) const { return left * right; }
  __device__ Output finalize(Accumulator all, std::size_t) const { return all; }
};

// A reducer of bytes, for an array of bool. Any byte but zero is true, and counts as 1.
template <typename Base>
struct OfBools : Base {
  __device__ auto lift(std::uint8_t byte, std::size_t index) const {
    return Base::lift(byte != 0, index);
  }
  template <int N>
  __device__ auto lift_vector(const std::uint8_t (&bytes)[N], std::size_t index,
                              std::size_t step) const {
    std::uint8_t truths[N];
    if constexpr (N % 4 == 0) {
      unsigned words[N / 4];
      memcpy(words, bytes, N);
      // Adding 127 to a byte's low bits carries into its top bit, unless they are all zero.
      for (unsigned& word : words)
        word = (((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) >> 7 & 0x01010101;
      memcpy(truths, words, N);
    } else {
      for (int i = 0; i < N; ++i) truths[i] = bytes[i] != 0;
    }
    return Base::lift_vector(truths, index, step);
  }
};

}  // namespace ops
