// The backward pass of a reduction, in one elementwise kernel. Formula says what it computes.
//
// A position counts the elements of the dense gradient in the order of its memory.
#pragma once

#include <reduction_lab/detail/arch/cache.cuh>

#include "float_reducers.cuh"

namespace ops {

inline constexpr unsigned kGradientThreads = 256;
inline constexpr unsigned kGradientLoads = 4;  // that a thread has in flight for each of its items

// Divides a number below 2^31 by a multiplication, as in Granlund and Montgomery's method.
struct Divisor {
  unsigned value = 1;
  unsigned multiplier = 1;
  unsigned shift = 0;

  static Divisor of(std::uint64_t value) {
    unsigned shift = 0;
    while (std::uint64_t{1} << shift < value) ++shift;
    const std::uint64_t excess = (std::uint64_t{1} << shift) - value;
    return {static_cast<unsigned>(value), static_cast<unsigned>((excess << 32) / value + 1), shift};
  }
  __device__ unsigned quotient(unsigned n) const {
    return (static_cast<unsigned>(std::uint64_t{n} * multiplier >> 32) + n) >> shift;
  }
};

struct GradientAxis {
  Divisor size;
  unsigned result_stride;  // 0 if the axis is reduced
  std::int64_t input_stride;
};

template <int N>
struct Places {
  unsigned results[N];
  std::int64_t inputs[N];
};

// What the elements of one result share.
template <typename Real>
struct Terms {
  Real centre;
  Real factor;
  Real addend;
};

template <typename T>
struct Backward {
  using Real = detail::Real<T>;
  Formula formula;
  bool converted;
  const T* input;
  T* output;
  const Statistics<Real>* statistics;
  Incoming first;
  Incoming second;
  Real share;  // of an element in its mean
  unsigned size;
  int rank;
  GradientAxis axes[reduction_lab::kMaxRank];  // the fastest first

  template <int N>
  __device__ __forceinline__ Places<N> locate(const unsigned (&positions)[N]) const {
    Places<N> places{};
    unsigned rest[N];
    const auto advance = [&](int i, const GradientAxis& axis, unsigned index) {
      places.results[i] += index * axis.result_stride;
      places.inputs[i] += index * axis.input_stride;
    };
#pragma unroll
    for (int i = 0; i < N; ++i) {
      rest[i] = positions[i];
      places.inputs[i] = static_cast<std::int64_t>(detail::hidden_zero());
    }
#pragma unroll 1
    for (int which = 0; which < rank - 1; ++which) {
      const GradientAxis axis = axes[which];
#pragma unroll
      for (int i = 0; i < N; ++i) {
        const unsigned outer = axis.size.quotient(rest[i]);
        advance(i, axis, rest[i] - outer * axis.size.value);
        rest[i] = outer;
      }
    }
#pragma unroll
    for (int i = 0; i < N; ++i) advance(i, axes[rank - 1], rest[i]);
    return places;
  }

  // Every load is issued before any is waited for.
  template <int N>
  __device__ __forceinline__ void load_terms(const unsigned (&results)[N],
                                             Terms<Real> (&terms)[N]) const {
    Statistics<Real> stored[N];
#pragma unroll
    for (int i = 0; i < N; ++i) stored[i] = statistics[results[i]];
    const auto load_as = [&](auto type) {
      const auto load = [&](Incoming incoming, int i) {
        const auto* values = static_cast<const decltype(type)*>(incoming.values);
        return detail::PlainLoad{}(values + results[i] * incoming.step);
      };
      decltype(type) firsts[N];
#pragma unroll
      for (int i = 0; i < N; ++i) {
        firsts[i] = load(first, i);
        // This is zero, in a form that the compiler cannot see: see hidden_zero.
        terms[i].addend = detail::convert<Real>(static_cast<float>(blockDim.y - 1));
      }
      if (second.values) {
#pragma unroll
        for (int i = 0; i < N; ++i) {
          terms[i].addend = detail::multiply(detail::convert<Real>(load(second, i)), share);
        }
      }
#pragma unroll
      for (int i = 0; i < N; ++i) terms[i].factor = detail::convert<Real>(firsts[i]);
    };
    if (detail::kIsHalf<T> && converted) {
      load_as(Real{});
    } else {
      load_as(T{});
    }
#pragma unroll
    for (int i = 0; i < N; ++i) {
      terms[i].centre = stored[i].centre;
      terms[i].factor = detail::multiply(terms[i].factor, detail::reciprocal(stored[i].divisor));
    }
  }

  // Gives `body` the function from an element and its terms to its gradient. So the formula is
  // chosen once for many elements.
  template <typename Body>
  __device__ __forceinline__ void with_formula(const Body& body) const {
    const auto run = [&](auto f) {
      body([f](T element, Terms<Real> terms) {
        const Real value = f(detail::convert<Real>(element), terms.centre);
        return detail::convert<T>(detail::multiply_add(value, terms.factor, terms.addend));
      });
    };
    switch (formula) {
      case Formula::difference:
        return run([](Real x, Real centre) { return detail::subtract(x, centre); });
      case Formula::product:
        return run([](Real x, Real centre) { return detail::multiply(x, centre); });
      case Formula::exponential:
        return run(
            [](Real x, Real centre) { return detail::exponential(detail::subtract(x, centre)); });
      case Formula::tie:
        return run([](Real x, Real centre) {
          return detail::convert<Real>(is_tie(x, centre) ? 1.0F : 0.0F);
        });
    }
  }
};

// The blocks start at the end of the input, which the forward pass may have left in the cache.
__device__ __forceinline__ unsigned block_from_the_end() { return gridDim.x - 1 - blockIdx.x; }

// A dense input is cut into slabs of equal size. An edge is a vector that crosses the end of one,
// and the grid's first threads take an element of it each.
template <typename T>
__device__ __forceinline__ void write_edges(const Backward<T>& task, unsigned slab,
                                            unsigned slabs) {
  constexpr unsigned kLength = detail::kVectorLength<T>;
  const unsigned thread = blockIdx.x * kGradientThreads + threadIdx.x;
  if (thread / kLength >= slabs) return;
  const unsigned end = (thread / kLength + 1) * slab;
  const unsigned position = end / kLength * kLength + thread % kLength;
  if (end % kLength == 0 || position >= task.size) return;
  const T element = detail::PlainLoad{}(task.input + position);
  Terms<detail::Real<T>> terms[1];
  task.load_terms(task.template locate<1>({position}).results, terms);
  task.with_formula([&](auto gradient) { task.output[position] = gradient(element, terms[0]); });
}

// `Width` neighbouring elements, which are one element or one vector.
template <typename T, unsigned Width>
struct Item {
  using Unit = std::conditional_t<Width == 1, T, detail::Vector>;
  T at[Width];

  static __device__ Unit load(const T* address) {
    return detail::PlainLoad{}(reinterpret_cast<const Unit*>(address));
  }
  __device__ void store(T* address) const {
    *reinterpret_cast<Unit*>(address) = detail::bit_cast<Unit>(*this);
  }
};

// For a dense input whose fastest axis is reduced, and is at least a vector long. A vector then
// lies in one or two rows, which are those of its first and its last element.
template <typename T>
static __global__ void __launch_bounds__(kGradientThreads)
    gradient_of_rows(const __grid_constant__ Backward<T> task) {
  constexpr unsigned kLength = detail::kVectorLength<T>;
  constexpr unsigned kApart = kGradientThreads * kLength;
  using Vector = Item<T, kLength>;
  const unsigned first = block_from_the_end() * kGradientLoads * kApart + threadIdx.x * kLength;
  const unsigned last = (task.size / kLength - 1) * kLength;
  detail::Vector loaded[kGradientLoads];
  unsigned ends[2 * kGradientLoads];
#pragma unroll
  for (unsigned k = 0; k < kGradientLoads; ++k) {
    ends[2 * k] = min(first + k * kApart, last);
    ends[2 * k + 1] = ends[2 * k] + kLength - 1;
    loaded[k] = Vector::load(task.input + ends[2 * k]);
  }
  Terms<detail::Real<T>> terms[2 * kGradientLoads];
  task.load_terms(task.locate(ends).results, terms);
  const Divisor row = task.axes[0].size;
  task.with_formula([&](auto gradient) {
#pragma unroll
    for (unsigned k = 0; k < kGradientLoads; ++k) {
      const unsigned position = first + k * kApart;
      const unsigned in_first_row = (row.quotient(position) + 1) * row.value - position;
      auto vector = detail::bit_cast<Vector>(loaded[k]);
#pragma unroll
      for (unsigned i = 0; i < kLength; ++i) {
        const auto before = terms[2 * k];
        const auto after = terms[2 * k + 1];
        vector.at[i] = gradient(vector.at[i], i == 0 || i < in_first_row ? before : after);
      }
      if (position <= last) vector.store(task.output + position);
    }
  });
  write_edges(task, task.size, 1);
}

// A slab is a reduced axis with all the faster ones. Within it, elements that lie a period apart
// have the same result. So a thread loads its terms once, and then takes several steps of a period.
struct Steps {
  unsigned slab;
  unsigned slabs;
  Divisor period;
  Divisor chunks;  // into which a slab's steps are divided
  unsigned in_a_chunk;
  std::int64_t input_period;
};

template <unsigned Width>
inline constexpr unsigned kItemsOfAThread = Width == 1 ? 4 : 1;

// Vectors need a dense input. Single elements may have any strides.
template <typename T, unsigned Width>
static __global__ void __launch_bounds__(kGradientThreads)
    gradient_in_steps(const __grid_constant__ Backward<T> task, const Steps steps) {
  constexpr unsigned kItems = kItemsOfAThread<Width>;
  using Own = Item<T, Width>;
  const unsigned period = steps.period.value;
  unsigned positions[kItems * Width];
  unsigned counts[kItems];  // of steps
#pragma unroll
  for (unsigned j = 0; j < kItems; ++j) {
    const unsigned item =
        ((block_from_the_end() * kItems + j) * kGradientThreads + threadIdx.x) * Width;
    const unsigned chunk = steps.period.quotient(item);
    const unsigned slab = steps.chunks.quotient(chunk);
    const unsigned start = (slab * steps.slab + Width - 1) / Width * Width;
    const unsigned skipped = (chunk - slab * steps.chunks.value) * steps.in_a_chunk;
    const unsigned first = start + skipped * period + (item - chunk * period);
    const unsigned end = (slab + 1) * steps.slab;
    const bool inside = slab < steps.slabs && first + Width <= end;
    counts[j] = inside ? min(steps.period.quotient(end - Width - first) + 1, steps.in_a_chunk) : 0;
#pragma unroll
    for (unsigned i = 0; i < Width; ++i) positions[j * Width + i] = (inside ? first : 0) + i;
  }
  const auto places = task.locate(positions);

  typename Own::Unit loaded[kGradientLoads][kItems];
  // A step past the last loads that one again, so that no load needs a branch.
  const auto load_from = [&](unsigned first) {
#pragma unroll
    for (unsigned k = 0; k < kGradientLoads; ++k) {
#pragma unroll
      for (unsigned j = 0; j < kItems; ++j) {
        const unsigned step = min(first + k, max(counts[j], 1U) - 1);
        const std::int64_t offset = Width == 1 ? places.inputs[j] + step * steps.input_period
                                               : std::int64_t{positions[j] + step * period};
        loaded[k][j] = Own::load(task.input + offset);
      }
    }
  };
  load_from(0);
  Terms<detail::Real<T>> terms[kItems * Width];
  task.load_terms(places.results, terms);
#pragma unroll 1
  for (unsigned first = 0;;) {
    task.with_formula([&](auto gradient) {
#pragma unroll
      for (unsigned k = 0; k < kGradientLoads; ++k) {
        if (first + k >= steps.in_a_chunk) break;
#pragma unroll
        for (unsigned j = 0; j < kItems; ++j) {
          auto item = detail::bit_cast<Own>(loaded[k][j]);
#pragma unroll
          for (unsigned i = 0; i < Width; ++i) item.at[i] = gradient(item.at[i], terms[j + i]);
          if (first + k < counts[j])
            item.store(task.output + (positions[j] + (first + k) * period));
        }
      }
    });
    first += kGradientLoads;
    if (first >= steps.in_a_chunk) break;
    load_from(first);
  }
  if constexpr (Width > 1) write_edges(task, steps.slab, steps.slabs);
}

}  // namespace ops
