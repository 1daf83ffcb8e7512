// Each tensor call, beside what it should give in long double. It runs on a GPU and on the CPU.
#pragma once

#include <cuda_bf16.h>

#include <cmath>
#include <reduction_lab/tensor_reduce.cuh>
#include <vector>

namespace tensors {

using reduction_lab::DeviceTensorReduce;
using reduction_lab::Nan;
using Values = std::vector<long double>;

struct Expected {
  long double value;
  long double scale = 0;  // the result may be off by a few roundings of this
};
using Results = std::vector<Expected>;

inline bool has_nan(const Values& values) {
  return std::any_of(values.begin(), values.end(), [](long double x) { return std::isnan(x); });
}

template <typename Term>
Expected sum_of(const Values& values, Term term) {
  Expected total{0, 0};
  for (const long double x : values) total = {total.value + term(x), total.scale + fabsl(term(x))};
  return total;
}

// The first index of the extreme.
inline std::int64_t best_of(const Values& values, int sign, Nan nans) {
  std::int64_t best = values.empty() ? -1 : 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (std::isnan(values[i]) && nans == Nan::propagate) return static_cast<std::int64_t>(i);
    if (!std::isnan(values[i]) && !(sign * values[i] <= sign * values[best])) best = i;
  }
  return best;
}

inline Expected extreme_of(const Values& values, int sign, Nan nans) {
  return {values.empty() ? -sign * INFINITY : values[best_of(values, sign, nans)]};
}

// `call` takes the workspace and its size, the input, two outputs, and the axes.
#define ONE_OUTPUT(...)                                                                      \
  template <typename View, typename Output>                                                  \
  static cudaError_t call(void* space, std::size_t bytes, const View& input, Output* output, \
                          Output*, const reduction_lab::Axes& axes) {                        \
    return DeviceTensorReduce::__VA_ARGS__(space, bytes, input, output, axes);               \
  }

struct Sum {
  ONE_OUTPUT(Sum)
  static Results of(const Values& values) {
    return {sum_of(values, [](long double x) { return x; })};
  }
};

struct Mean {
  ONE_OUTPUT(Mean)
  static Results of(const Values& values) {
    const Expected sum = Sum::of(values)[0];
    return {{sum.value / values.size(), sum.scale / values.size()}};
  }
};

struct VarMean {
  template <typename View, typename Output>
  static cudaError_t call(void* space, std::size_t bytes, const View& input, Output* variance,
                          Output* mean, const reduction_lab::Axes& axes) {
    return DeviceTensorReduce::VarMean(space, bytes, input, variance, mean, axes, 1);
  }
  static Results of(const Values& values) {
    const Expected mean = Mean::of(values)[0];
    // Even long double would lose a large mean's last digits, so one element is taken off first.
    Values near = values;
    for (long double& x : near) x -= values[0];
    const long double middle = Mean::of(near)[0].value;
    const auto squares = sum_of(near, [&](long double x) { return (x - middle) * (x - middle); });
    const long double variance = values.size() < 2 ? NAN : squares.value / (values.size() - 1);
    return {{variance, variance}, mean};
  }
};

template <Nan Nans>
struct Min {
  ONE_OUTPUT(Min<Nans>)
  static Results of(const Values& values) { return {extreme_of(values, -1, Nans)}; }
};

template <Nan Nans>
struct Max {
  ONE_OUTPUT(Max<Nans>)
  static Results of(const Values& values) { return {extreme_of(values, 1, Nans)}; }
};

template <Nan Nans>
struct MinMax {
  template <typename View, typename Output>
  static cudaError_t call(void* space, std::size_t bytes, const View& input, Output* minimum,
                          Output* maximum, const reduction_lab::Axes& axes) {
    return DeviceTensorReduce::MinMax<Nans>(space, bytes, input, minimum, maximum, axes);
  }
  static Results of(const Values& values) {
    return {extreme_of(values, -1, Nans), extreme_of(values, 1, Nans)};
  }
};

template <Nan Nans>
struct ArgMin {
  ONE_OUTPUT(ArgMin<Nans>)
  static Results of(const Values& values) { return {{1.0L * best_of(values, -1, Nans)}}; }
};

template <Nan Nans>
struct ArgMax {
  ONE_OUTPUT(ArgMax<Nans>)
  static Results of(const Values& values) { return {{1.0L * best_of(values, 1, Nans)}}; }
};

template <Nan Nans>
struct AbsMax {
  ONE_OUTPUT(AbsMax<Nans>)
  static Results of(Values values) {
    for (long double& x : values) x = fabsl(x);
    return {values.empty() ? Expected{0} : extreme_of(values, 1, Nans)};
  }
};

struct Norm {
  ONE_OUTPUT(Norm)
  static Results of(const Values& values) {
    const long double norm = sqrtl(sum_of(values, [](long double x) { return x * x; }).value);
    return {{norm, norm}};
  }
};

struct LogSumExp {
  ONE_OUTPUT(LogSumExp)
  static Results of(const Values& values) {
    const long double top = extreme_of(values, 1, Nan::propagate).value;
    if (!std::isfinite(top)) return {{top}};
    const auto sum = sum_of(values, [&](long double x) { return expl(x - top); });
    return {{top + logl(sum.value), fabsl(top) + 4}};
  }
};

#undef ONE_OUTPUT

// A user's reducer. It is wrong if an element is missed or taken twice, or has another index.
// Its accumulator has an odd size and a constructor.
struct Checksum {
  using Input = float;
  struct Accumulator {
    unsigned elements = 0;
    unsigned weighted = 0;
    unsigned zeros = 0;
  };
  using Output = std::int64_t;
  unsigned salt;

  __host__ __device__ Accumulator identity() const { return {}; }
  __host__ __device__ Accumulator lift(float value, std::size_t index) const {
    const auto whole = static_cast<unsigned>(fabsf(value) < 1e6F ? fabsf(value) : 7);
    return {1, (whole + salt) * static_cast<unsigned>(index + 1), value == 0};
  }
  __host__ __device__ Accumulator combine(Accumulator a, Accumulator b) const {
    return {a.elements + b.elements, a.weighted + b.weighted, a.zeros + b.zeros};
  }
  __host__ __device__ Output finalize(Accumulator all, std::size_t count) const {
    return all.elements == count ? Output{all.weighted} + all.zeros : -1;
  }

  template <typename View>
  static cudaError_t call(void* space, std::size_t bytes, const View& input, Output* output,
                          Output*, const reduction_lab::Axes& axes) {
    return DeviceTensorReduce::Reduce(space, bytes, input, output, axes, Checksum{3});
  }
  static Results of(const Values& values) {
    const Checksum reducer{3};
    Accumulator all;
    for (std::size_t i = 0; i < values.size(); ++i) {
      all = reducer.combine(all, reducer.lift(static_cast<float>(values[i]), i));
    }
    return {{1.0L * reducer.finalize(all, values.size())}};
  }
};

// A user's reducer with the optional members. It lifts pairs, and joins a warp in its own order.
struct SumOfCubes {
  using Input = float;
  struct Accumulator {
    float sum;
  };
  using Output = float;

  __device__ Accumulator identity() const { return {0}; }
  __device__ Accumulator lift(float value, std::size_t) const { return {value * value * value}; }
  template <int N>
  __device__ Accumulator lift_vector(const float (&values)[N], std::size_t, std::size_t) const {
    static_assert(N % 2 == 0);
    Accumulator all = identity();
    for (int i = 0; i < N; i += 2) all.sum += lift(values[i], 0).sum + lift(values[i + 1], 0).sum;
    return all;
  }
  __device__ Accumulator combine(Accumulator a, Accumulator b) const { return {a.sum + b.sum}; }
  __device__ Accumulator warp_reduce(Accumulator own) const {
    float sum = 0;
    for (int lane = 0; lane < 32; ++lane) sum += __shfl_sync(~0U, own.sum, lane);
    return {sum};
  }
  __device__ Output finalize(Accumulator all, std::size_t) const { return all.sum; }

  template <typename View>
  static cudaError_t call(void* space, std::size_t bytes, const View& input, Output* output,
                          Output*, const reduction_lab::Axes& axes) {
    return DeviceTensorReduce::Reduce(space, bytes, input, output, axes, SumOfCubes{});
  }
};

}  // namespace tensors
