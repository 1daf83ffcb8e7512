// The checks of the tensor calls. They run on a GPU and on the CPU, and throw at a wrong result.
#pragma once

#include <cstring>
#include <limits>
#include <reduction_lab/reduce.cuh>
#include <reduction_lab/segmented_reduce.cuh>
#include <typeinfo>

#include "harness/cuda.hpp"
#include "operations.cuh"
#include "views.hpp"

namespace tensors {

using lab::check;

template <typename T>
long double widened(T value) {
  if constexpr (std::is_same_v<T, __half>) {
    return __half2float(value);
  } else if constexpr (std::is_same_v<T, __nv_bfloat16>) {
    return __bfloat162float(value);
  } else {
    return value;
  }
}

template <typename T>
T narrowed(double value) {
  if constexpr (std::is_same_v<T, __half>) {
    return __float2half(static_cast<float>(value));
  } else if constexpr (std::is_same_v<T, __nv_bfloat16>) {
    return __float2bfloat16(static_cast<float>(value));
  } else {
    return static_cast<T>(value);
  }
}

// It has exactly its size, so that a sanitizer sees any access beyond it.
template <typename T>
class DeviceArray {
 public:
  explicit DeviceArray(std::size_t n, int byte = 0x7b)
      : memory_(lab::allocate(n * sizeof(T))), n_(n) {
    check(cudaMemset(data(), byte, n * sizeof(T)));
  }
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    if (n_ > 0) check(cudaMemcpy(data(), values.data(), n_ * sizeof(T), cudaMemcpyHostToDevice));
  }
  [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
  [[nodiscard]] std::vector<T> read() const {
    std::vector<T> values(n_);
    if (n_ > 0) check(cudaMemcpy(values.data(), data(), n_ * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  lab::Memory memory_;
  std::size_t n_;
};

constexpr std::size_t kWorkspaceBytes = DeviceTensorReduce::workspace_bytes;
inline long results_checked = 0;

inline const DeviceArray<char>& workspace() {
  static const DeviceArray<char> array(kWorkspaceBytes, 0);
  return array;
}

inline void require(bool holds, const std::string& what) {
  if (!holds) throw std::runtime_error("wrong: " + what);
}

enum class Data {
  whole,    // small whole numbers with many ties, whose sums are exact
  shifted,  // a mean that is large beside the spread, and beyond the range of exp
  special,  // the whole numbers, with an infinity or a NaN here and there
  outlier,  // small values, and a large one first and here and there
  extreme,  // magnitudes around one power of two, which is anywhere in the type's range
  mixed,    // each magnitude anywhere in the type's range
};

template <typename T>
std::vector<T> draw(std::size_t n, Data data, std::size_t count, std::mt19937& random) {
  const double mean = sizeof(T) == 2 ? 1e3 : sizeof(T) == 4 ? 1e6 : 1e13;
  const int least = std::is_same_v<T, __half> ? -24 : sizeof(T) == 8 ? -1074 : -149;
  const int most = std::is_same_v<T, __half> ? -4 : sizeof(T) == 8 ? 1000 : 110;
  const auto any_power = [&] { return least + static_cast<int>(random() % (most - least)); };
  const int power = any_power();
  std::vector<T> values(n);
  for (T& value : values) {
    double drawn = static_cast<int>(random() % 201) - 100;
    if (data == Data::outlier) {
      drawn = &value == values.data() || random() % (count + 1) == 0 ? 6e4 : drawn / 3700;
    }
    if (data >= Data::extreme) drawn = std::ldexp(drawn, data == Data::mixed ? any_power() : power);
    if (data == Data::shifted) drawn = mean + drawn / (sizeof(T) == 2 ? 2 : 37);
    if (data == Data::special && random() % (count + 1) == 0) {
      constexpr double kSpecial[] = {INFINITY, -INFINITY, -INFINITY, NAN, -NAN, -0.0};
      drawn = kSpecial[random() % std::size(kSpecial)];
    }
    value = narrowed<T>(std::is_unsigned_v<T> ? std::abs(drawn) : drawn);
  }
  return values;
}

template <typename T, typename Output>
bool is_close(Output result, Expected expected) {
  const long double got = widened(result);
  if (got == expected.value || (std::isnan(got) && std::isnan(expected.value))) return true;
  if (std::is_integral_v<Output> || !std::isfinite(expected.value)) return false;
  const long double rounding = sizeof(T) == 8 ? 0x1p-53 : 0x1p-24;
  const long double stored = sizeof(Output) == 2 && expected.scale > 0 ? 0x1p-8 : 0;
  const long double denormal = sizeof(T) == 8                   ? 0x1p-1074L
                               : std::is_same_v<Output, __half> ? 0x1p-24
                               : sizeof(Output) == 2            ? 0x1p-133
                                                                : 0x1p-149;
  return fabsl(got - expected.value) <= 32 * rounding * expected.scale +
                                            stored * fabsl(expected.value) +
                                            (expected.scale > 0 ? denormal : 0);
}

template <typename Operation, typename Output, typename T>
std::vector<std::vector<Output>> results_of(const View& view, const std::vector<T>& values) {
  const DeviceArray<T> input(values);
  const std::size_t count = view.offsets(false).size();
  const DeviceArray<Output> first(count);
  const DeviceArray<Output> second(count);
  const reduction_lab::TensorView<T> tensor(input.data() + view.origin(),
                                            static_cast<int>(view.shape.size()), view.shape.data(),
                                            view.strides.data());
  check(Operation::call(workspace().data(), kWorkspaceBytes, tensor, first.data(), second.data(),
                        {static_cast<int>(view.axes.size()), view.axes.data()}));
  return {first.read(), second.read()};
}

template <typename Operation, typename T, typename Output>
void check_view(const View& view, Data data, std::mt19937& random) {
  const Sizes starts = view.offsets(false);
  const Sizes steps = view.offsets(true);
  const auto values = draw<T>(view.elements(), data, steps.size(), random);
  const auto results = results_of<Operation, Output>(view, values);
  for (std::size_t which = 0; which < starts.size(); ++which) {
    Values own;
    for (const auto step : steps)
      own.push_back(widened(values[view.origin() + starts[which] + step]));
    const Results expected = Operation::of(own);
    for (std::size_t part = 0; part < expected.size(); ++part, ++results_checked) {
      if (is_close<T>(results[part][which], expected[part])) continue;
      require(false, std::string(typeid(Operation).name()) + " of " + typeid(T).name() + ", " +
                         view.name() + ", result " + std::to_string(which) + "." +
                         std::to_string(part) + ": expected " +
                         std::to_string(expected[part].value) + ", got " +
                         std::to_string(widened(results[part][which])));
    }
  }
}

// Each view gets one kind of data, or with `thorough` every kind.
template <typename Operation, typename T, typename Output>
void check_operation(bool thorough) {
  static std::mt19937 random(25);
  std::vector<View> views = chosen_views();
  for (int i = 0; i < (thorough ? 300 : 40); ++i)
    views.push_back(random_view(random, i % 10 == 0 ? 60000 : 2000));
  // Only a norm promises to be right where its terms would overflow.
  const Data last = std::is_integral_v<T>             ? Data::whole
                    : std::is_same_v<Operation, Norm> ? Data::mixed
                                                      : Data::outlier;
  const int kinds = static_cast<int>(last) + 1;
  for (const View& view : views) {
    for (int kind = thorough ? 0 : random() % kinds; kind < kinds; ++kind) {
      check_view<Operation, T, Output>(view, static_cast<Data>(kind), random);
      if (!thorough) break;
    }
  }
  const auto left = workspace().read();
  require(std::count(left.begin(), left.end(), 0) == kWorkspaceBytes, "the workspace is not zero");
}

// A row has the same bits alone, in a batch, in a slice of one, and at an unaligned address.
template <typename Operation, typename T, typename Output>
void check_batch_invariance() {
  std::mt19937 random(7);
  for (const std::int64_t length :
       {7, 24, 77, 100, 112, 128, 200, 1001, 4096, 8191, 20001, 40000}) {
    std::vector<T> row(length);
    for (T& value : row) value = narrowed<T>(std::normal_distribution<>(1, 3)(random));
    const auto alone = results_of<Operation, Output>(dense({length}, {0}), row);
    for (const View& view : {dense({3, length}, {1}), dense({2, length}, {1}, 1),
                             dense({30000 / length + 1, length}, {1}),
                             View{{2, 2, length}, {3 * length + 8, length + 1, 1}, {2}}}) {
      std::vector<T> values(view.elements(), narrowed<T>(5));
      std::copy(row.begin(), row.end(), values.end() - length);
      const auto among = results_of<Operation, Output>(view, values);
      for (const int part : {0, 1}) {
        require(std::memcmp(&alone[part][0], &among[part].back(), sizeof(Output)) == 0,
                "other bits in a batch: " + view.name());
      }
    }
  }
}

// The calls for arrays, rows and segments take a user's reducer too.
inline void check_other_layouts() {
  using reduction_lab::DeviceSegmentedReduce;
  std::mt19937 random(9);
  const std::vector<int> offsets = {0, 0, 5, 70, 900, 4000, 14001, 14003, 300000};
  const std::size_t segments = offsets.size() - 1;
  const std::size_t n = offsets.back();
  const auto values = draw<float>(n, Data::whole, 0, random);
  const DeviceArray<float> input(values);
  const DeviceArray<std::int64_t> output(segments);
  const auto expect = [&](std::size_t which, std::size_t begin, std::size_t end, const char* call) {
    const Values own(values.begin() + begin, values.begin() + end);
    require(output.read()[which] == Checksum::of(own)[0].value, call + std::to_string(end - begin));
  };
  const std::size_t bytes = DeviceSegmentedReduce::workspace_bytes_for_segments<Checksum>(n);
  const DeviceArray<char> space(bytes, 0);
  check(DeviceSegmentedReduce::Reduce(space.data(), bytes, input.data(), output.data(), n, segments,
                                      DeviceArray<int>(offsets).data(), Checksum{3}));
  for (std::size_t i = 0; i < segments; ++i) expect(i, offsets[i], offsets[i + 1], "segment of ");
  for (const std::size_t length : {0, 5, 16, 1000, 9001, 40000, 140001}) {
    check(DeviceSegmentedReduce::Reduce(space.data(), bytes, input.data(), output.data(), 2, length,
                                        Checksum{3}));
    expect(1, length, 2 * length, "row of ");
    check(reduction_lab::DeviceReduce::Reduce(space.data(), bytes, input.data(), output.data(),
                                              2 * length, Checksum{3}));
    expect(0, 0, 2 * length, "array of ");
  }
}

// These layouts are too large to allocate, so only their plans are checked.
inline void check_plans_of_extreme_layouts() {
  namespace library = reduction_lab::detail;
  const float element = 0;
  const reduction_lab::TensorView<float> corners(&element, {1L << 31, 3, 3}, {16, 4, 1});
  const auto layout = library::simplify(corners, reduction_lab::Axes::all(), true);
  const library::Box box = library::long_boxes(library::Box(*layout), 1, 9L << 31, 1).box;
  require(box.elements > 1000, "a tiny box");
  constexpr std::size_t kLength = library::kMaxRowLength - 1;
  const auto shape = library::row_shape<reduction_lab::reducers::Moments<float>>(kLength);
  require(kLength / shape.chunks <= INT32_MAX, "a chunk with too many steps");
}

inline void check_bad_arguments() {
  using reduction_lab::Axes;
  using Tensor = reduction_lab::TensorView<float>;
  static char space[kWorkspaceBytes];
  static float memory[16];
  const auto refused = [&](const Tensor& input, const Axes& axes, int output_at = 12) {
    float* output = output_at < 0 ? nullptr : memory + output_at;
    return DeviceTensorReduce::Sum(space, kWorkspaceBytes, input, output, axes) ==
           cudaErrorInvalidValue;
  };
  const Tensor matrix(memory, {3, 4});
  std::size_t rows = 3;
  const Tensor flipped(memory, {rows, 4U}, {-4, rows - 2});
  require(flipped.shape[0] == 3 && flipped.strides[0] == -4 && flipped.strides[1] == 1,
          "sizes and strides of any integer type");
  const Sizes ones(reduction_lab::kMaxRank + 1, 1);
  require(!refused(Tensor(memory, {0, 4}), {-1}), "no result is no mistake");
  require(refused(matrix, {2}) && refused(matrix, {-3}), "an axis that is missing");
  require(refused(matrix, {1, -1}), "an axis that is repeated");
  require(refused(matrix, {0}, -1) && refused(Tensor(nullptr, {1}), {0}), "a null pointer");
  require(refused(matrix, {0}, 11), "an output that overlaps the input");
  require(refused(Tensor(memory + 15, {4}, {-1}), {0}), "an overlap below index zero");
  require(refused(Tensor(memory, {-1, 4}), {0}), "a negative size");
  require(refused(Tensor(memory, {3, 4}, {1}), {0}), "too few strides");
  require(refused(Tensor(memory, {3}, {INT64_MAX}), {0}), "a stride beyond any memory");
  require(refused(Tensor(memory, {1L << 32, 1L << 32}, {0, 0}), Axes::all()), "too many elements");
  require(refused(Tensor(memory, static_cast<int>(ones.size()), ones.data()), {0}),
          "too many axes");
}

}  // namespace tensors
