// From a call to the library, for any reducer. write_sources.py says which to compile.
#pragma once

#include <reduction_lab/reduce.cuh>
#include <reduction_lab/tensor_reduce.cuh>

#include "call.hpp"

namespace ops {

namespace detail = reduction_lab::detail;
using reduction_lab::Nan;
using namespace reduction_lab::reducers;
static_assert(kWorkspaceBytes >= reduction_lab::DeviceTensorReduce::workspace_bytes);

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

// A result of floats is stored in the input's type `T`, unless it is widened.
template <typename T, typename Result>
struct Outputs {
  static constexpr bool kIsPair = std::is_class_v<Result> && !detail::kIsHalf<Result>;
  using Stored = std::conditional_t<std::is_integral_v<Result>, Result, T>;
  void* first;
  void* second;
  bool widened;

  detail::Extent first_extent(std::size_t count) const { return extent(first, count); }
  detail::Extent second_extent(std::size_t count) const {
    return extent(second, second ? count : 0);
  }
  __device__ void store(std::int64_t place, Result result) const {
    if constexpr (kIsPair) {
      const auto [one, other] = result;
      store_in(first, place, one);
      if (second) store_in(second, place, other);
    } else {
      store_in(first, place, result);
    }
  }

 private:
  detail::Extent extent(void* array, std::size_t count) const {
    return detail::kIsHalf<Stored> && widened ? detail::extent(static_cast<float*>(array), count)
                                              : detail::extent(static_cast<Stored*>(array), count);
  }
  template <typename Value>
  __device__ void store_in(void* array, std::int64_t place, Value value) const {
    if (detail::kIsHalf<Stored> && widened) {
      static_cast<float*>(array)[place] = detail::convert<float>(value);
    } else {
      static_cast<Stored*>(array)[place] = detail::convert<Stored>(value);
    }
  }
};

template <typename T>
struct ExactSum {
  using Input = T;
};

template <typename Reducer>
static cudaError_t enqueue(const Call& call) {
  using T = typename Reducer::Input;
  const reduction_lab::TensorView input(static_cast<const T*>(call.input), call.rank, call.shape,
                                        call.strides);
  if constexpr (std::is_same_v<Reducer, ExactSum<T>>) {
    std::size_t n = 1;
    for (int axis = 0; axis < call.rank; ++axis) n *= call.shape[axis];
    return reduction_lab::DeviceReduce::ExactSum(call.workspace, kWorkspaceBytes, input.data,
                                                 static_cast<float*>(call.first), n, call.stream);
  } else {
    Reducer reducer{};
    if constexpr (std::is_same_v<Reducer, Moments<T>>) reducer.correction = call.correction;
    const Outputs<T, typename Reducer::Output> outputs{call.first, call.second, call.widened};
    return detail::reduce_tensor(call.workspace, kWorkspaceBytes, input, outputs, call.axes,
                                 reducer, call.stream);
  }
}

}  // namespace ops
