// The agent that finds a whole array's extreme and its first index.
//
// A thread keeps its best vector whole and looks inside it only once, at the end.
#pragma once

#include <reduction_lab/detail/thread/load.cuh>
#include <reduction_lab/reducers/arg_min_max.cuh>

namespace reduction_lab::detail {

template <typename T, bool IsMin>
struct ArgAgent {
  using Reducer = reducers::ArgMinOrMax<T, IsMin, Nan::skip>;
  using Element = T;
  using Candidate = reducers::Candidate;
  using Extreme = typename Reducer::Extreme;
  using Value = typename Reducer::Value;
  using Key = typename Reducer::Key;
  static constexpr unsigned kArrays = 1;
  static constexpr Key kSign = Reducer::kSign;
  T* output;
  std::int64_t* index;
  Reducer reducer = {};

  const T* last_array(const T* input) const { return input; }

  static __device__ Candidate candidate(Value value, std::size_t index) {
    const bool is_negative_zero = Reducer::kFloat && detail::bit_cast<Key>(value) == kSign;
    return {Reducer::key_of(value), ~(2 * index + is_negative_zero)};
  }

  static __device__ Value value_of(Candidate found) {
    const auto key = static_cast<Key>(found.key);
    if constexpr (Reducer::kFloat) {
      if (key == Reducer::kKeyOfNan) return not_a_number<Value>();
      const bool negative = key == kSign ? ~found.earliness & 1 : (key > kSign) == IsMin;
      return detail::bit_cast<Value>((key > kSign ? key - kSign : kSign - key) |
                                     (negative ? kSign : 0));
    } else {
      return detail::bit_cast<Value>(key ^ Reducer::kFlipped);
    }
  }

  // NaN has the worst key, 0. If that wins then every element has it, and index 0 is the first.
  template <bool Aligned, unsigned Loads, typename Load>
  __device__ __forceinline__ Candidate thread_reduce(const Input<T>& input, Load load) const {
    const Reader<T, Aligned, Load> reader(input, load);
    Key best = 0;
    Vector best_vector{};
    unsigned best_place = 0;
    unsigned place = threadIdx.x;
#pragma unroll 1
    do {
      const Items<Loads> items = reader.template load_items<Loads>(place);
#pragma unroll
      for (unsigned k = 0; k < Loads; ++k, place += blockDim.x) {
        const auto elements = detail::bit_cast<Elements<T>>(items.vectors[k]);
        const Key key = Reducer::key_of_best(elements.at);
        const bool better = items.inside[k] & (key > best);
        best = better ? key : best;
        best_place = better ? place : best_place;
        best_vector = better ? items.vectors[k] : best_vector;
      }
    } while (place < reader.end());

    const auto elements = detail::bit_cast<Elements<T>>(best_vector);
    Value value = detail::convert<Value>(elements.at[kVectorLength<T> - 1]);
    unsigned within = kVectorLength<T> - 1;
#pragma unroll
    for (int i = kVectorLength<T> - 2; i >= 0; --i) {
      const auto other = detail::convert<Value>(elements.at[i]);
      if (Reducer::key_of(other) == best) value = other, within = i;
    }
    const std::size_t first = (input.block_start() + best_place) * kVectorLength<T>;
    const Candidate inner = {best, candidate(value, first + within).earliness};
    const Candidate edge = candidate(detail::convert<Value>(reader.edge()), input.edge_index());
    return reducer.combine(inner, reader.has_edge() ? edge : detail::identity_of(reducer));
  }

  __device__ void store(Candidate found, std::size_t count) const {
    *output = Extreme{}.finalize(count == 0 ? Extreme{}.identity() : value_of(found), count);
    *index = reducer.finalize(found, count);
  }
};

}  // namespace reduction_lab::detail
