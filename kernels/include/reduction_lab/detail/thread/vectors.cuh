// Adding the vectors that a thread has loaded to its accumulator.
//
// The first vector starts at the element `index`, and they lie `step` vectors apart. The input ends
// `left` vectors after `index`, and any load beyond that is ignored. `left` is at least 1.
#pragma once

#include <reduction_lab/detail/reducer_traits.cuh>

namespace reduction_lab::detail {

// Of several equally good vectors, the first is lifted.
template <typename Reducer, unsigned Count>
__device__ __forceinline__ auto lift_best_vector(const Reducer& reducer,
                                                 const Vector (&vectors)[Count], std::size_t index,
                                                 unsigned step, unsigned left) {
  using Element = InputOf<Reducer>;
  const auto key_of = [](Vector vector) {
    return Reducer::key_of_best(detail::bit_cast<Elements<Element>>(vector).at);
  };
  Vector best = vectors[0];
  auto best_key = key_of(best);
  unsigned best_place = 0;
#pragma unroll
  for (unsigned k = 1; k < Count; ++k) {
    const auto key = key_of(vectors[k]);
    const bool is_better = (k * step < left) & (key > best_key);
    best = is_better ? vectors[k] : best;
    best_key = is_better ? key : best_key;
    best_place = is_better ? k * step : best_place;
  }
  return detail::lift_vector_if(reducer, true, best,
                                index + std::size_t{best_place} * kVectorLength<Element>);
}

// Where the reducer allows it, kBatch vectors are lifted at once, so that a struct accumulator is
// combined less often.
template <typename Reducer, unsigned Count>
__device__ __forceinline__ auto add_every_vector(const Reducer& reducer,
                                                 AccumulatorOf<Reducer> result,
                                                 const Vector (&vectors)[Count], std::size_t index,
                                                 unsigned step, unsigned left) {
  using Element = InputOf<Reducer>;
  constexpr bool kLiftsBatches =
      kIsCostlyToCombine<Reducer> && kHasLiftVector<Reducer> && kIgnoresIndex<Reducer>;
  struct Batch {
    Element at[kBatch * kVectorLength<Element>];
  };
  static_assert(Count % kBatch == 0);
#pragma unroll
  for (unsigned first = 0; first < Count; first += kBatch) {
    if constexpr (kLiftsBatches) {
      if ((first + kBatch - 1) * step < left) {
        Vector together[kBatch];
#pragma unroll
        for (unsigned k = 0; k < kBatch; ++k) together[k] = vectors[first + k];
        const auto batch = detail::bit_cast<Batch>(together);
        result = reducer.combine(result, reducer.lift_vector(batch.at, 0, 0));
        continue;
      }
    }
#pragma unroll
    for (unsigned k = first; k < first + kBatch - (kLiftsBatches ? 1 : 0); ++k) {
      if (k * step >= left) continue;
      const std::size_t start = index + std::size_t{k * step} * kVectorLength<Element>;
      result = reducer.combine(result, detail::lift_vector_if(reducer, true, vectors[k], start));
    }
  }
  return result;
}

template <typename Reducer, unsigned Count>
__device__ __forceinline__ auto add_vectors(const Reducer& reducer, AccumulatorOf<Reducer> result,
                                            const Vector (&vectors)[Count], std::size_t index,
                                            unsigned step, unsigned left) {
  if constexpr (kRanksVectors<Reducer>) {
    return reducer.combine(result, detail::lift_best_vector(reducer, vectors, index, step, left));
  } else {
    return detail::add_every_vector(reducer, result, vectors, index, step, left);
  }
}

}  // namespace reduction_lab::detail
