// What the library's tests share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <random>
#include <reduction_lab/reduce.cuh>

#include "gpu.hpp"

namespace {

using lab::check;
using reduction_lab::DeviceReduce;
using reduction_lab::sum_t;
namespace detail = reduction_lab::detail;
namespace reducers = reduction_lab::reducers;

constexpr std::size_t kBytes = DeviceReduce::workspace_bytes;
// From 2 MiB this has several groups of blocks, as the table's shapes do only on large inputs.
constexpr detail::Tuning kManyGroups{128, 16384, false};

template <typename T>
long double exact(T value) {
  if constexpr (std::is_same_v<T, __half>)
    return __half2float(value);
  else if constexpr (std::is_same_v<T, __nv_bfloat16>)
    return __bfloat162float(value);
  else
    return value;
}

template <typename T>
T nearest(double value) {
  if constexpr (std::is_same_v<T, __half>)
    return __double2half(value);
  else if constexpr (std::is_same_v<T, __nv_bfloat16>)
    return __double2bfloat16(value);
  else
    return static_cast<T>(value);
}

template <typename T>
std::uint64_t bits_of(T value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(T));
  return bits;
}

template <typename T>
T from_bits(std::uint64_t bits) {
  T value{};
  std::memcpy(static_cast<void*>(&value), &bits, sizeof(T));
  return value;
}

// The array ends where its allocation does, so that memcheck sees any read past the end.
template <typename T>
class Array {
 public:
  explicit Array(const std::vector<T>& values, std::size_t offset = 0)
      : memory_(lab::allocate((offset + values.size()) * sizeof(T))),
        data_(static_cast<T*>(memory_.get()) + offset),
        n_(values.size()) {
    check(cudaMemset(memory_.get(), 0x7b, offset * sizeof(T)));
    upload(data_, values);
  }

  sum_t<T> sum() { return call<sum_t<T>>(DeviceReduce::Sum<T>); }
  T min() { return call<T>(DeviceReduce::Min<T>); }
  T max() { return call<T>(DeviceReduce::Max<T>); }
  sum_t<T> sum(detail::Tuning tuning) {
    return call<sum_t<T>>([=](void* workspace, std::size_t, auto... rest) {
      return detail::launch<reducers::Sum<T>>(tuning, workspace, rest...);
    });
  }

  static void* workspace() {
    static const lab::Memory memory = lab::allocate(kBytes + 1);
    return static_cast<char*>(memory.get()) + 1;  // any address must do
  }

  const T* data() const { return data_; }

  template <typename Result, typename Reduce>
  Result call(Reduce reduce) {
    static const lab::Memory output = lab::allocate(sizeof(Result));
    check(cudaMemset(output.get(), 0xdb, sizeof(Result)));
    check(reduce(workspace(), kBytes, static_cast<const T*>(data_),
                 static_cast<Result*>(output.get()), n_, cudaStream_t{}));
    return lab::read_back<Result>(output.get());
  }

 private:
  lab::Memory memory_;
  T* data_;
  std::size_t n_;
};

// Integers take their whole range. Floats are small whole numbers, so every order is exact.
template <typename T>
std::vector<T> draw(std::size_t n, std::mt19937_64& random) {
  std::vector<T> values(n);
  for (T& value : values) {
    if constexpr (std::is_integral_v<T>)
      value = static_cast<T>(random());
    else
      value = nearest<T>((random() & 1 ? 1 : -1) * static_cast<double>(1 + random() % 50));
  }
  return values;
}

template <typename T>
sum_t<T> host_sum(const std::vector<T>& values) {
  std::conditional_t<std::is_integral_v<T>, std::uint64_t, double> sum = 0;
  for (const T value : values) {
    if constexpr (std::is_integral_v<T>)
      sum += static_cast<sum_t<T>>(value);
    else
      sum += exact(value);
  }
  return static_cast<sum_t<T>>(sum);
}

// Every way of combining the blocks that both this GPU and the compiled code support.
[[maybe_unused]] std::vector<detail::Tuning> every_finish() {
  std::vector<detail::Tuning> tunings = {
      {1024, 1, false}, {128, 2, false}, {1024, 100, false}, {256, 256, false}, kManyGroups};
  if (REDUCTION_LAB_CLUSTERS && lab::usable_architecture() >= detail::kClusterArchitecture)
    tunings.insert(tunings.end(), {{128, 3, true}, {1024, 8, true}});
  return tunings;
}

}  // namespace
