// The agents that reduce a whole array, or the products of two, to one value.
//
// An agent gives a kernel its reducer, the reduction of one thread's elements, and the store of
// the result.
#pragma once

#include <reduction_lab/detail/arguments.hpp>
#include <reduction_lab/detail/thread/load.cuh>
#include <reduction_lab/reducers/sum.cuh>

namespace reduction_lab::detail {

// The vectors are combined a batch at a time, so the order is the same for any number of loads.
template <unsigned Loads, typename Agent, typename First, typename... Others>
__device__ __forceinline__ auto reduce_arrays(const Agent& agent,
                                              const Input<typename Agent::Element>& input,
                                              const First& first, const Others&... others) {
  constexpr unsigned kCombined = kBatch / Agent::kArrays;
  static_assert(Loads % kCombined == 0);
  const auto& reducer = agent.reducer;
  auto result = detail::identity_of(reducer);
  unsigned place = threadIdx.x;
  const auto add_items = [&](const Items<Loads>& items, const auto&... more) {
    decltype(result) lifted[Loads];
#pragma unroll
    for (unsigned k = 0; k < Loads; ++k) {
      const std::size_t vector = input.block_start() + place + k * blockDim.x;
      lifted[k] = agent.lift_vectors(items.inside[k], vector, items.vectors[k], more.vectors[k]...);
    }
#pragma unroll
    for (unsigned k = 0; k < Loads; k += kCombined) {
      result = reducer.combine(
          result, detail::combine_tree<kCombined>(reducer, [&](int i) { return lifted[k + i]; }));
    }
  };
#pragma unroll 1
  do {
    add_items(first.template load_items<Loads>(place), others.template load_items<Loads>(place)...);
    place += Loads * blockDim.x;
  } while (place < first.end());
  const auto edge = first.edge();
  if (first.has_edge()) {
    result =
        reducer.combine(result, agent.lift_elements(input.edge_index(), edge, others.edge()...));
  }
  return result;
}

template <typename AnyReducer>
struct ReduceAgent {
  using Reducer = AnyReducer;
  using Element = InputOf<Reducer>;
  static constexpr unsigned kArrays = 1;
  OutputOf<Reducer>* output;
  Reducer reducer = {};

  const Element* last_array(const Element* input) const { return input; }

  __device__ auto lift_elements(std::size_t index, Element element) const {
    return reducer.lift(element, index);
  }
  __device__ auto lift_vectors(bool inside, std::size_t which, Vector vector) const {
    return detail::lift_vector_if(reducer, inside, vector, which * kVectorLength<Element>);
  }
  template <bool Aligned, unsigned Loads, typename Load>
  __device__ __forceinline__ auto thread_reduce(const Input<Element>& input, Load load) const {
    return detail::reduce_arrays<Loads>(*this, input, Reader<Element, Aligned, Load>(input, load));
  }
  __device__ void store(AccumulatorOf<Reducer> all, std::size_t count) const {
    *output = reducer.finalize(all, count);
  }
};

template <typename T>
struct DotAgent {
  using Reducer = reducers::Sum<T>;
  using Element = T;
  using Accumulator = AccumulatorOf<Reducer>;
  static constexpr unsigned kArrays = 2;
  OutputOf<Reducer>* output;
  const T* second;
  Reducer reducer = {};

  const T* last_array(const T*) const { return second; }

  __device__ Accumulator lift_elements(std::size_t, T left, T right) const {
    return multiply(detail::convert<Accumulator>(left), detail::convert<Accumulator>(right));
  }
  __device__ Accumulator lift_vectors(bool inside, std::size_t, Vector left, Vector right) const {
    const auto lefts = detail::bit_cast<Elements<T>>(left);
    const auto rights = detail::bit_cast<Elements<T>>(right);
    return detail::unless_padding(reducer, inside, [&] {
      return detail::combine_tree<kVectorLength<T>>(
          reducer, [&](int i) { return lift_elements(0, lefts.at[i], rights.at[i]); });
    });
  }
  template <bool Aligned, unsigned Loads, typename Load>
  __device__ __forceinline__ Accumulator thread_reduce(const Input<T>& input, Load load) const {
    using Array = Reader<T, Aligned, Load>;
    auto other = input;
    other.elements = second;
    return detail::reduce_arrays<Loads / 2>(*this, input, Array(input, load), Array(other, load));
  }
  __device__ void store(Accumulator all, std::size_t count) const {
    *output = reducer.finalize(all, count);
  }
};

}  // namespace reduction_lab::detail
