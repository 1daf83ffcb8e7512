// The Python package's backward kernels. It prints how many elements it has checked.
#include "../../python/native/gradient.cuh"
#include "library.cuh"

namespace lab {

using ops::Formula;
using Sizes = std::vector<std::int64_t>;

struct Case {
  Sizes shape;
  std::vector<int> axes;
  Sizes strides = {};  // dense if there are none
  std::size_t misalignment = 0;
  ops::GradientLimits limits = {};
};

// With the axes in the order of the input's memory, as PyTorch allocates a gradient.
Sizes dense_strides(const Sizes& shape, const Sizes& like) {
  std::vector<int> order(shape.size());
  std::iota(order.rbegin(), order.rend(), 0);
  if (!like.empty()) {
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return like[a] < like[b]; });
  }
  Sizes strides(shape.size());
  std::int64_t dense = 1;
  for (const int axis : order) strides[axis] = std::exchange(dense, dense * shape[axis]);
  return strides;
}

template <typename T>
void fill(const Array<T>& array, std::size_t n) {
  const std::vector<int> values = small_values(n);
  for (std::size_t i = 0; i < n; ++i) array[i] = convert<T>(static_cast<float>(values[i] % 8));
}

double of_element(Formula formula, double x, double centre) {
  if (formula == Formula::exponential) return std::exp(x - centre);
  return formula == Formula::tie       ? x == centre
         : formula == Formula::product ? x * centre
                                       : x - centre;
}

// `Given` is the type of the incoming gradients. The other options change from one call to the
// next.
template <typename T, typename Given = T>
void check_case(const Case& layout) {
  using Real = ops::detail::Real<T>;
  static std::minstd_rand random(1);
  const auto formula = static_cast<Formula>(random() % 4);
  const unsigned steps[] = {random() % 4 != 0, random() % 4 != 0};
  const bool has_second = random() % 2 == 0;

  const Sizes& shape = layout.shape;
  const int rank = shape.size();
  const Sizes output_strides = dense_strides(shape, layout.strides);
  const Sizes strides = layout.strides.empty() ? output_strides : layout.strides;
  const reduction_lab::Axes axes(layout.axes.size(), layout.axes.data());
  const int mask = axes.mask(rank);
  std::size_t results = 1, count = 1, reach = 1;
  for (int axis = 0; axis < rank; ++axis) {
    (mask >> axis & 1 ? count : results) *= shape[axis];
    reach += (shape[axis] - 1) * strides[axis];
  }
  const Array<T> input(reach, layout.misalignment), output(results * count);
  const Array<Given> first(steps[0] ? results : 1), second(steps[1] ? results : 1);
  const Array<ops::Statistics<Real>> statistics(results);
  fill(input, reach);
  fill(first, steps[0] ? results : 1);
  fill(second, steps[1] ? results : 1);
  for (std::size_t i = 0; i < results; ++i) {
    statistics[i] = {Real(random() % 8), Real(1 + random() % 5)};
  }
  check(ops::enqueue_gradient<T>(
      {input.data(), rank, shape.data(), strides.data(), axes, statistics.data(),
       ops::Incoming{first.data(), steps[0]},
       ops::Incoming{has_second ? second.data() : nullptr, steps[1]}, !std::is_same_v<T, Given>,
       output.data(), output_strides.data(), nullptr},
      formula, layout.limits));

  for (std::size_t element = 0; element < results * count; ++element, ++checks) {
    std::size_t rest = element, from = 0, to = 0, result = 0, kept = 1;
    for (int axis = rank - 1; axis >= 0; rest /= shape[axis--]) {
      const std::size_t index = rest % shape[axis];
      from += index * strides[axis];
      to += index * output_strides[axis];
      if ((mask >> axis & 1) == 0) result += index * std::exchange(kept, kept * shape[axis]);
    }
    const auto [centre, divisor] = statistics[result];
    const double own = of_element(formula, convert<double>(input[from]), centre) / divisor *
                       convert<double>(first[result * steps[0]]);
    const double shared = has_second ? convert<double>(second[result * steps[1]]) / count : 0;
    const double tolerance = sizeof(T) == 2 ? 0x1p-8 : sizeof(T) == 4 ? 2e-6 : 1e-14;
    const double got = convert<double>(output[to]);
    if (!(std::abs(got - own - shared) <= tolerance * (std::abs(own) + std::abs(shared)))) {
      std::string what = "element " + std::to_string(element) + " of";
      for (const std::int64_t size : shape) what += " " + std::to_string(size);
      expect(got, own + shared, what);
    }
  }
}

std::vector<Case> cases() {
  std::vector<Case> all = {
      {{}, {}},
      {{5, 3}, {}},
      {{20011}, {0}},
      {{3, 4099}, {1}},
      {{301, 64}, {0}},
      {{3, 2056}, {0}},
      {{70, 259}, {0}},
      {{3, 1027}, {0}},
      {{3, 333, 7}, {1}},
      {{5, 41, 67}, {1}},
      {{9, 6, 7, 7}, {0, 2, 3}},
      {{50, 33, 3}, {0, 2}},
      {{6, 5, 48}, {0, 2}, {1, 288, 6}},
      {{40, 30}, {0}, {70, 2}},
      {{40, 30}, {1}, {0, 1}},
      {{9, 500}, {1}, {}, 1},
      {{37, 120}, {1}, {}, 0, {1000}},
      {{37, 121}, {0}, {}, 0, {1000}},
      {{2, 140, 259}, {1}, {}, 0, {1 << 30, 2}},
      {{37, 1024}, {0}, {}, 1, {1 << 30, 2}},
      {{2, 3, 1500}, {1}, {}, 0, {1000}},
  };
  std::minstd_rand random(2);
  const std::int64_t sizes[] = {1, 2, 3, 7, 8, 9, 16, 33, 100};
  while (all.size() < 70) {
    Case drawn;
    std::int64_t elements = 1;
    for (int axis = 0, rank = 1 + random() % 4; axis < rank; ++axis) {
      elements *= drawn.shape.emplace_back(sizes[random() % std::size(sizes)]);
      if (random() % 2 == 0) drawn.axes.push_back(axis);
    }
    if (elements <= 10000) all.push_back(drawn);
  }
  return all;
}

}  // namespace lab

int main() {
  for (const lab::Case& layout : lab::cases()) {
    lab::check_case<__nv_bfloat16>(layout);
    lab::check_case<__nv_bfloat16, float>(layout);
    lab::check_case<double>(layout);
  }
  std::printf("%d\n", lab::checks);
}
