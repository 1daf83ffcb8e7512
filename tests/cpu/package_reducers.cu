// The Python package's reducers, whole sums and segments. It prints how many results it has
// checked.
#include "../../python/native/offsets.cu"
#include "library.cuh"

namespace lab {

using namespace ops;

// As a kernel would, it starts from the identity, and lifts both vectors and single elements.
template <typename Reducer>
__global__ void fold(const typename Reducer::Input* input, std::size_t n, Reducer reducer,
                     Outputs<Reducer> outputs) {
  using Element = typename Reducer::Input;
  auto all = reducer.identity();
  std::size_t done = 0;
  for (; done + 16 <= n; done += 16) {
    all = reducer.combine(
        all, reducer.lift_vector(*reinterpret_cast<const Element(*)[16]>(input + done), 0, 1));
  }
  for (; done + 2 <= n; done += 2) {
    all = reducer.combine(
        reducer.lift_vector(*reinterpret_cast<const Element(*)[2]>(input + done), 0, 1), all);
  }
  if (done < n) all = reducer.combine(all, reducer.lift(input[done], 0));
  outputs.store(0, reducer.finalize(all, n));
}

template <typename Result, typename T, typename Reducer>
Result reduced(const std::vector<T>& values, Reducer reducer, void* statistics = nullptr) {
  const Array<Result> result(1);
  fold<Reducer><<<1, 1>>>(
      reinterpret_cast<const typename Reducer::Input*>(values.data()), values.size(), reducer,
      Outputs<Reducer>{{result.data(), nullptr, statistics, !std::is_same_v<Result, T>}});
  return result[0];
}

// `Stored` holds the bits of a T, which for bool may be any.
template <typename T, typename Stored = T>
void integers() {
  using U = Bits<T>;
  std::mt19937_64 random(1);
  for (const std::size_t n : {0, 1, 2, 3, 16, 19, 35, 35}) {
    std::vector<Stored> values(n);
    for (Stored& value : values) value = static_cast<Stored>(random() % 40 == 0 ? 0 : random() | 1);
    std::uint64_t sum = 0, product = 1;
    T least = std::numeric_limits<T>::max(), most = std::numeric_limits<T>::min();
    for (const T value : values) {
      sum += value;
      product *= value;
      least = std::min(least, value);
      most = std::max(most, value);
    }
    const std::size_t zeros = std::count(values.begin(), values.end(), 0);
    const auto same = [&](auto got, auto wanted, const char* call) {
      expect_result(got == wanted, true, call, n);
    };
    if (!std::is_same_v<T, bool>) {
      same(reduced<std::uint64_t>(values, IntegerSum<U>::template of<T>()), sum, "sum");
      same(reduced<Stored>(values, Extreme<U>::template minimum<T>()), least, "min");
      same(reduced<Stored>(values, Extreme<U>::template maximum<T>()), most, "max");
    }
    same(reduced<std::uint64_t>(values, IntegerProduct<U>::template of<T>()), product, "prod");
    same(reduced<std::uint8_t>(values, Extreme<U>::template any<T>()), zeros < n, "any");
    same(reduced<std::uint8_t>(values, Extreme<U>::template all<T>()), zeros == 0, "all");
  }
}

void truths_of_floats() {
  const auto any = Extreme<std::uint32_t>::any<float>();
  const auto all = Extreme<std::uint32_t>::all<float>();
  using Floats = std::vector<float>;
  expect_result(reduced<std::uint8_t>(Floats{0, -0.0F, 0}, any), false, "any", 3);
  expect_result(reduced<std::uint8_t>(Floats{0, NAN, 0}, any), true, "any", 3);
  expect_result(reduced<std::uint8_t>(Floats{1, -0.0F, 2}, all), false, "all", 3);
  expect_result(reduced<std::uint8_t>(Floats{NAN, -1e-45F, 256}, all), true, "all", 3);
  expect_result(reduced<float>(Floats{2, -3, 0.5}, Product<float>{}), -3, "prod", 3);
}

template <typename T, typename Reducer>
void described(const std::vector<T>& values, Reducer reducer, T value, T centre, T divisor) {
  Statistics<T> statistics;
  const T got = reduced<T>(values, reducer, &statistics);
  for (const auto [one, other] :
       {std::pair{got, value}, {statistics.centre, centre}, {statistics.divisor, divisor}}) {
    const bool is_near = one == other || std::abs(one / other - 1) < 1e-6;
    const bool is_right = is_near || (std::isnan(one) && std::isnan(other));
    expect_result(is_right ? 0 : one, is_right ? 0 : other, "statistics", values.size());
  }
}

void statistics() {
  std::vector<float> ties(21, 2);
  ties[0] = ties[5] = ties[17] = ties[20] = 7;
  described<float>(ties, Ties<float>::maximum(), 7, 7, 4);
  described<float>(ties, Ties<float>::minimum(), 2, 2, 17);
  ties[3] = ties[4] = ties[18] = NAN;
  described<float>(ties, Ties<float>::minimum(), NAN, NAN, 3);
  described<float>({-INFINITY, -INFINITY}, Ties<float>::maximum(), -INFINITY, -INFINITY, 2);
  described<float>({1, 4, 7}, Spread<float>::variance(1), 9, 4, 1);
  described<float>({1, 4, 7}, Spread<float>::deviation(1), 3, 4, 6);
  described<float>({5, 5, 5}, Spread<float>::deviation(0), 0, 5, INFINITY);
  described<float>({1e30F, 1e30F, 0}, DescribedLogSumExp<float>{}, 1e30F, 1e30F, 2);
  described<float>({3, 4}, DescribedNorm<float>{}, 5, 0.2F, 1);
  described<float>({0, 0}, DescribedNorm<float>{}, 0, 1, 1);
  described<float>({0x3p126F, 0x3p126F, 0x3p126F, 0x3p126F}, DescribedNorm<float>{}, INFINITY,
                   0x1p-94F / 6, 0x1p32F);
  described<float>({0x1p-149F, 0x1p-149F}, DescribedNorm<float>{}, 0x1p-149F,
                   0x1p117F / std::sqrt(2.0F), 0x1p-32F);
  described<double>({0x3p1000, 0x4p1000}, DescribedNorm<double>{}, 0x5p1000, 0x1p-936 / 5, 0x1p64);
  described<double>({0x3p-1074, 0x4p-1074}, DescribedNorm<double>{}, 0x5p-1074, 0x1p1010 / 5,
                    0x1p-64);
}

// The two kernels add in different orders, so the bits show which one ran.
void whole_sums() {
  constexpr std::size_t kLength = 60000;
  const Array<char> space(ops::kWorkspaceBytes);
  const Array<float> input(kLength), sums(4);
  std::minstd_rand random(1);
  for (std::size_t i = 0; i < kLength; ++i) input[i] = std::normal_distribution<float>()(random);
  const auto sum = [&](std::vector<std::int64_t> shape, std::vector<std::int64_t> strides,
                       reduction_lab::Axes axes, float* result) {
    lab::check(enqueue(Call{input.data(),
                            2,
                            shape.data(),
                            strides.data(),
                            axes,
                            {result, nullptr, nullptr, false},
                            0,
                            space.data(),
                            nullptr},
                       SumOrMean<float>::sum()));
  };
  sum({200, 300}, {1, 200}, {0, 1}, &sums[0]);
  sum({1, kLength}, {kLength, 1}, {1}, &sums[1]);
  const std::size_t bytes = ops::kWorkspaceBytes;
  lab::check(
      reduction_lab::DeviceReduce::Sum(space.data(), bytes, input.data(), &sums[2], kLength));
  lab::check(reduction_lab::DeviceSegmentedReduce::Sum(space.data(), bytes, input.data(), &sums[3],
                                                       1, kLength));
  expect_result(sums[0], sums[2], "the whole sum", kLength);
  expect_result(sums[1], sums[3], "the sum of one row", kLength);
  expect_result(sums[2] != sums[3], true, "the two orders", kLength);
}

// Good offsets give the sums. Bad ones are reported, and the sanitizer sees no stray access.
template <typename Offset>
void segments() {
  constexpr int kLength = 20000;
  const Input<__half> input(kLength);
  std::minstd_rand random(sizeof(Offset));
  for (int turn = 0; turn < 24; ++turn) {
    const int longest = std::array{5, 200, 3000, 15000}[turn % 4];
    std::vector<Offset> offsets;
    for (int start = turn; start <= kLength; start += random() % longest) offsets.push_back(start);
    const Offset wild[] = {-1, 0, kLength + 1, std::numeric_limits<Offset>::max(), kLength / 2};
    if (turn >= 4 && turn < 16) offsets[random() % offsets.size()] = wild[turn % 5];
    if (turn >= 16 && turn < 20) std::shuffle(offsets.begin(), offsets.end(), random);
    if (turn >= 20) {  // many segments cover the same elements
      offsets.resize(200);
      for (int i = 0; i < 200; ++i) offsets[i] = i % 2 * longest;
    }
    const std::size_t count = offsets.size() - 1;
    const Array<float> sums(count);
    const Array<char> scratch(segment_scratch_bytes(kLength));
    const SegmentCall call{input.array.data(),  kLength, offsets.data(),
                           sizeof(Offset) == 8, count,   {sums.data(), nullptr, nullptr, true},
                           scratch.data(),      nullptr};
    bool are_bad = false;
    lab::check(enqueue_offsets_check(call, &are_bad));
    lab::check(enqueue(call, SumOrMean<__half>::sum()));
    const bool are_good = std::is_sorted(offsets.begin(), offsets.end()) && offsets[0] >= 0 &&
                          offsets.back() <= kLength;
    expect_result(are_bad, !are_good, "the check of offsets", turn);
    for (std::size_t i = 0; are_good && i < count; ++i) {
      const auto values = input.values.begin();
      expect_result(sums[i], std::accumulate(values + offsets[i], values + offsets[i + 1], 0.0),
                    "a segment's sum", offsets[i + 1] - offsets[i]);
    }
  }
}

}  // namespace lab

int main() {
  lab::integers<bool, std::uint8_t>();
  lab::integers<std::int8_t>();
  lab::integers<std::uint8_t>();
  lab::integers<std::int16_t>();
  lab::integers<std::uint32_t>();
  lab::integers<std::int64_t>();
  lab::truths_of_floats();
  lab::statistics();
  lab::whole_sums();
  lab::segments<std::int32_t>();
  lab::segments<std::int64_t>();
  std::printf("%d\n", lab::checks);
}
