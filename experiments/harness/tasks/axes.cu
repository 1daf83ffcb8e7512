// axes: a dense tensor in, and an operation over some of its axes. The parameters are `operation`,
// `shape` and `axes`. The results have the input's type, but an index has 64 bits. Where there are
// two, the output holds all the variances and then all the means, or the minima and then the
// maxima.
#include <algorithm>
#include <climits>
#include <sstream>

#include "harness/tasks/answers.hpp"
#include "harness/tasks/values.cuh"
#include "harness/verify/checker.hpp"
#include "harness/verify/lowest.cuh"

namespace lab {
namespace {

constexpr int kMaxRank = 8;
constexpr std::size_t kElementsOfLane = 256;

enum class Operation : std::uint8_t { sum, var_mean, norm, logsumexp, argmax, abs_max, min_max };
constexpr std::array<std::string_view, 7> kOperationNames = {
    "sum", "var_mean", "norm", "logsumexp", "argmax", "abs_max", "min_max"};

struct Tensor {
  Operation operation;
  Dtype dtype;
  int rank = 0;
  std::size_t sizes[kMaxRank] = {};
  bool reduced[kMaxRank] = {};
  std::size_t groups = 1;  // of elements that make one result
  std::size_t count = 1;   // of elements in a group

  __host__ __device__ unsigned parts() const {
    return operation == Operation::var_mean || operation == Operation::min_max ? 2 : 1;
  }
  bool needs_two_passes() const {
    return operation != Operation::sum && operation != Operation::abs_max &&
           operation != Operation::min_max;
  }
  __host__ __device__ std::size_t lanes() const { return (count - 1) / kElementsOfLane + 1; }

  __device__ std::size_t element(std::size_t group, std::size_t index) const {
    std::size_t place = 0;
    std::size_t stride = 1;
    for (int axis = rank - 1; axis >= 0; stride *= sizes[axis--]) {
      std::size_t& rest = reduced[axis] ? index : group;
      place += rest % sizes[axis] * stride;
      rest /= sizes[axis];
    }
    return place;
  }
};

// The extremes are kept as bits that sort as the values do.
struct Statistics {
  double sum;
  double magnitude;
  long long least;
  long long greatest;
  double second_pass;  // the sum of squares or of exponentials
  unsigned long long first_greatest;
  double expected[2];
};

__device__ double value_of(long long key) { return __longlong_as_double(sortable(key)); }

__global__ void start(std::size_t groups, Statistics* all) {
  const std::size_t group = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (group < groups) all[group] = {0, 0, LLONG_MAX, LLONG_MIN, 0, ULLONG_MAX, {}};
}

// Two passes in double precision. Neighbouring threads read neighbouring elements.
__global__ void gather(const void* input, Tensor tensor, bool is_second, Statistics* all) {
  const std::size_t thread = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  const std::size_t lanes = tensor.lanes();
  if (thread >= tensor.groups * lanes) return;
  const bool by_rows = tensor.reduced[tensor.rank - 1];
  const std::size_t group = by_rows ? thread / lanes : thread % tensor.groups;
  Statistics& total = all[group];
  const double mean = is_second ? total.sum / tensor.count : 0;
  const double greatest = is_second ? value_of(total.greatest) : 0;
  Statistics own{0, 0, LLONG_MAX, LLONG_MIN, 0, ULLONG_MAX, {}};
  for (std::size_t i = by_rows ? thread % lanes : thread / tensor.groups; i < tensor.count;
       i += lanes) {
    const double value = value_at(input, tensor.dtype, tensor.element(group, i)).real;
    const long long key = sortable(__double_as_longlong(value));
    own.sum += value;
    own.magnitude += fabs(value);
    own.least = min(own.least, key);
    own.greatest = max(own.greatest, key);
    if (!is_second) continue;
    if (value == greatest && i < own.first_greatest) own.first_greatest = i;
    if (tensor.operation == Operation::var_mean) own.second_pass += (value - mean) * (value - mean);
    if (tensor.operation == Operation::norm) own.second_pass += value * value;
    if (tensor.operation == Operation::logsumexp) own.second_pass += exp(value - greatest);
  }
  if (is_second) {
    atomicAdd(&total.second_pass, own.second_pass);
    atomicMin(&total.first_greatest, own.first_greatest);
  } else {
    atomicAdd(&total.sum, own.sum);
    atomicAdd(&total.magnitude, own.magnitude);
    atomicMin(&total.least, own.least);
    atomicMax(&total.greatest, own.greatest);
  }
}

struct Bounded {
  double value;
  double tolerance;
};

// Extremes, indices and the sums of exact inputs have no tolerance.
__device__ Bounded expected_of(const Tensor& tensor, const Statistics& own, unsigned part,
                               bool exact) {
  const double close = tensor.dtype == Dtype::f64 ? 1e-12 : 1e-4;
  const double least = value_of(own.least);
  const double greatest = value_of(own.greatest);
  const auto relative = [&](double value) { return Bounded{value, close * value}; };
  switch (tensor.operation) {
    case Operation::sum:
      return {own.sum, exact ? 0 : close * own.magnitude};
    case Operation::var_mean:
      if (part == 0) return relative(own.second_pass / (tensor.count - 1));
      return {own.sum / tensor.count, close * own.magnitude / tensor.count};
    case Operation::norm:
      return relative(sqrt(own.second_pass));
    case Operation::logsumexp: {
      // PyTorch rounds each of its steps to the input's type.
      const double steps = tensor.dtype == Dtype::bf16  ? 0x1p-7
                           : tensor.dtype == Dtype::f16 ? 0x1p-10
                                                        : close / 10;
      const double logarithm = log(own.second_pass);
      return {greatest + logarithm, steps * (1 + logarithm) + close / 100 * fabs(greatest)};
    }
    case Operation::argmax:
      return {static_cast<double>(own.first_greatest), 0};
    case Operation::abs_max:
      return {fmax(fabs(least), fabs(greatest)), 0};
    default:
      return {part == 0 ? least : greatest, 0};
  }
}

__global__ void find_wrong(const void* output, Dtype result, Tensor tensor, bool exact,
                           Statistics* all, unsigned long long* first) {
  const std::size_t place = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (place >= tensor.groups * tensor.parts()) return;
  const unsigned part = place / tensor.groups;
  Statistics& own = all[place % tensor.groups];
  const auto [value, tolerance] = expected_of(tensor, own, part, exact);
  own.expected[part] = value;
  const Value stored = value_at(output, result, place);
  const double got = stored.real + stored.integer;
  const bool right = (isnan(got) && isnan(value)) || (rounded(result, value - tolerance) <= got &&
                                                      got <= rounded(result, value + tolerance));
  if (!right) atomicMin(first, place);
}

template <typename Number>
std::vector<Number> numbers_in(std::string text) {
  std::replace(text.begin(), text.end(), 'x', ' ');
  std::istringstream words(text);
  std::vector<Number> numbers;
  for (Number number{}; words >> number;) numbers.push_back(number);
  return numbers;
}

class OverAxes : public Task {
 public:
  explicit OverAxes(const Problem& problem) : Task(problem) {
    problem_.shape = numbers_in<long long>(problem.word_parameter("shape", ""));
    problem_.axes = numbers_in<int>(problem.word_parameter("axes", ""));
    tensor_.operation =
        from_name<Operation>(kOperationNames, problem.word_parameter("operation", ""));
    tensor_.dtype = problem.dtype;
    tensor_.rank = std::min<int>(problem_.shape.size(), kMaxRank);
    for (int axis = 0; axis < tensor_.rank; ++axis) {
      tensor_.sizes[axis] = problem_.shape[axis];
      tensor_.reduced[axis] = std::count(problem_.axes.begin(), problem_.axes.end(), axis) > 0;
      (tensor_.reduced[axis] ? tensor_.count : tensor_.groups) *= tensor_.sizes[axis];
    }
    problem_.n = tensor_.groups * tensor_.count;
    problem_.results = tensor_.groups * tensor_.parts();
    problem_.longest_segment = tensor_.count;
    problem_.result = tensor_.operation == Operation::argmax ? Dtype::i64 : problem.dtype;
  }

  [[nodiscard]] bool has_other_sizes() const override { return false; }

  // The squares of these are beyond the range of a float.
  [[nodiscard]] bool takes(Pattern pattern) const override {
    return tensor_.operation == Operation::sum ||
           (pattern != Pattern::huge && pattern != Pattern::tiny);
  }

  void expect(const Call& call, const Contents& contents) override {
    const Answers answers = answers_for(problem_, contents, tensor_.groups * sizeof(Statistics));
    statistics_ = static_cast<Statistics*>(answers.memory);
    if (answers.are_known) return;
    start<<<divide_up(tensor_.groups, 256), 256, 0, call.stream>>>(tensor_.groups, statistics_);
    const std::size_t blocks = divide_up(tensor_.groups * tensor_.lanes(), 256);
    gather<<<blocks, 256, 0, call.stream>>>(call.input, tensor_, false, statistics_);
    if (tensor_.needs_two_passes()) {
      gather<<<blocks, 256, 0, call.stream>>>(call.input, tensor_, true, statistics_);
    }
    check(cudaGetLastError());
  }

  [[nodiscard]] Finding judge(const Call& call, Dtype result, Tolerance tolerance) const override {
    const auto wrong = lowest_index(call.stream, [&](unsigned long long* first) {
      find_wrong<<<divide_up(problem_.results, 256), 256, 0, call.stream>>>(
          call.output, result, tensor_, tolerance.exact, statistics_, first);
    });
    if (!wrong) return {};
    const auto own = read_back<Statistics>(statistics_ + *wrong % tensor_.groups);
    std::uint64_t bits = 0;
    check(cudaMemcpy(&bits, static_cast<const char*>(call.output) + *wrong * size_of(result),
                     size_of(result), cudaMemcpyDeviceToHost));
    return {"wrong", "result " + std::to_string(*wrong) + ": expected " +
                         in_full(own.expected[*wrong / tensor_.groups]) + ", got " +
                         in_full(decode(result, bits))};
  }

 private:
  Tensor tensor_{};
  Statistics* statistics_ = nullptr;
};

[[maybe_unused]] const bool kHasAxes = register_task<OverAxes>("axes");

}  // namespace
}  // namespace lab
