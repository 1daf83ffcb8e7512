// The job that finds an extreme and its first index.
//
// A thread keeps its best vector whole and looks inside it only once, at the end.
#pragma once

#include <reduction_lab/detail/load.cuh>
#include <reduction_lab/detail/warp.cuh>

namespace reduction_lab::detail {

// The greater is the better, by `key` and then by `earliness`.
struct Candidate {
  Word key;
  Word earliness;  // ~(2 * index + 1 if the value is negative zero, which shares zero's key)
};

template <typename T, bool Least>
struct Ranking {
  using Value = typename Extreme<T, Least>::Partial;
  using Key = std::conditional_t<sizeof(T) == 8, Word, unsigned>;
  using Partial = Candidate;
  using Total = Candidate;
  static constexpr bool kFloat = !std::is_integral_v<T>;
  static constexpr Key kSign = Key{1} << (8 * sizeof(Key) - 1);
  static constexpr Key kInfinity = Key(sizeof(Key) == 8 ? 0x7ffULL << 52 : 0xffULL << 23);
  static constexpr Key kFlipped = (std::is_signed_v<T> ? kSign : 0) ^ (Least ? ~Key{0} : 0);

  // NaN has the worst key, 0. If that wins then every element has it, and index 0 is the first.
  static __device__ Key key_of(Value value) {
    const auto bits = bit_cast<Key>(value);
    if constexpr (kFloat) {
      const Key size = bits & ~kSign;
      return size > kInfinity ? 0 : (bits >= kSign) == Least ? kSign + size : kSign - size;
    } else {
      return bits ^ kFlipped;
    }
  }
  static __device__ Candidate candidate(Value value, std::size_t index) {
    return {key_of(value), ~(2 * index + (kFloat && bit_cast<Key>(value) == kSign))};
  }
  static __device__ Value value_of(Candidate found) {
    const auto key = static_cast<Key>(found.key);
    if constexpr (kFloat) {
      if (key == 0) return Extreme<T, Least>::identity();
      const bool negative = key == kSign ? ~found.earliness & 1 : (key > kSign) == Least;
      return bit_cast<Value>((key > kSign ? key - kSign : kSign - key) | (negative ? kSign : 0));
    } else {
      return bit_cast<Value>(key ^ kFlipped);
    }
  }

  static __device__ Candidate identity() { return {0, 0}; }
  static __device__ Candidate join(Candidate left, Candidate right) {
    const auto ours = static_cast<Key>(left.key);
    const auto theirs = static_cast<Key>(right.key);
    return ours > theirs || (ours == theirs && left.earliness > right.earliness) ? left : right;
  }
  static __device__ Candidate of_warp(Candidate own) {
    const Key best = warp_greatest(static_cast<Key>(own.key));
    return {best, warp_greatest(static_cast<Key>(own.key) == best ? own.earliness : 0)};
  }
};

template <typename T, bool Least>
struct Arg {
  using Operation = Ranking<T, Least>;
  using Element = T;
  static constexpr unsigned kArrays = 1;
  T* output;
  std::int64_t* index;

  const T* last_array(const T* input) const { return input; }

  template <bool Aligned, unsigned Loads, typename Load>
  __device__ __forceinline__ Candidate share(const Input<T>& input, Load load) const {
    using Value = typename Operation::Value;
    const Reader<T, Aligned, Load> reader(input, load);
    typename Operation::Key best = 0;
    Vector best_vector{};
    unsigned best_place = 0;
    unsigned place = threadIdx.x;
#pragma unroll 1
    do {
      const Round<Loads> round = reader.template round<Loads>(place);
#pragma unroll
      for (unsigned k = 0; k < Loads; ++k, place += blockDim.x) {
        const auto key = Operation::key_of(Extreme<T, Least>::of_vector(round.vectors[k]));
        const bool better = round.inside[k] & (key > best);
        best = better ? key : best;
        best_place = better ? place : best_place;
        best_vector = better ? round.vectors[k] : best_vector;
      }
    } while (place < reader.end());

    const auto elements = bit_cast<Elements<T>>(best_vector);
    Value value = convert<Value>(elements.at[kVectorLength<T> - 1]);
    unsigned within = kVectorLength<T> - 1;
#pragma unroll
    for (int i = kVectorLength<T> - 2; i >= 0; --i) {
      const auto other = convert<Value>(elements.at[i]);
      if (Operation::key_of(other) == best) value = other, within = i;
    }
    const std::size_t first = (input.block_start() + best_place) * kVectorLength<T>;
    const Candidate inner = {best, Operation::candidate(value, first + within).earliness};
    const Candidate edge =
        Operation::candidate(convert<Value>(reader.edge()), input.edge() - input.elements);
    return Operation::join(inner, reader.has_edge() ? edge : Operation::identity());
  }

  __device__ void store(Candidate found, bool empty) const {
    *output = empty ? Extreme<T, Least>::of_nothing() : convert<T>(Operation::value_of(found));
    *index = empty ? -1 : static_cast<std::int64_t>(~found.earliness / 2);
  }
};

}  // namespace reduction_lab::detail
