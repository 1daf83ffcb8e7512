// Every call of DeviceSegmentedReduce. It prints how many results it has checked.
#include "library.cuh"

namespace lab {

using reduction_lab::DeviceSegmentedReduce;

// `shape` is the rows and their length, or else n, the segments and their offsets.
template <typename T, typename... Shape>
void check_each(const std::vector<int>& offsets, std::size_t bytes, Shape... shape) {
  const std::size_t count = offsets.size() - 1;
  const Input<T> input(offsets.back());
  const Array<char> space(bytes);
  const Array<sum_t<T>> sums(count);
  const Array<T> least(count);
  const Array<T> most(count);
  const T* elements = input.array.data();
  check(DeviceSegmentedReduce::Sum(space.data(), bytes, elements, sums.data(), shape...));
  check(DeviceSegmentedReduce::Min(space.data(), bytes, elements, least.data(), shape...));
  check(DeviceSegmentedReduce::Max(space.data(), bytes, elements, most.data(), shape...));
  for (std::size_t which = 0; which < count; ++which) {
    const auto first = input.values.begin() + offsets[which];
    const auto last = input.values.begin() + offsets[which + 1];
    const std::size_t n = last - first;
    expect_result(sums[which], std::accumulate(first, last, 0.0), "Sum", n);
    expect_result(least[which], n == 0 ? INFINITY : *std::min_element(first, last), "Min", n);
    expect_result(most[which], n == 0 ? -INFINITY : *std::max_element(first, last), "Max", n);
  }
}

void rows() {
  for (const std::size_t length : sizes_to(70, 300000, 1.7)) {
    const std::size_t rows = length < 100 ? 300 - length : length < 5000 ? 11 : 2;
    std::vector<int> offsets(rows + 1);
    for (std::size_t row = 0; row <= rows; ++row) offsets[row] = row * length;
    check_each<float>(offsets, DeviceSegmentedReduce::workspace_bytes, rows, length);
  }
}

void segments() {
  for (const std::size_t longest : {0, 1, 70, 3000, 90000}) {
    std::vector<int> offsets = {0};
    for (const std::size_t length : sizes_to(70, longest, 1.7)) {
      offsets.push_back(offsets.back() + length);
    }
    const std::size_t n = offsets.back();
    check_each<float>(offsets, DeviceSegmentedReduce::workspace_bytes_for_segments(n), n,
                      offsets.size() - 1, offsets.data());
  }
}

}  // namespace lab

int main() {
  lab::rows();
  lab::segments();
  std::printf("%d\n", lab::checks);
}
