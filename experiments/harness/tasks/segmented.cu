#include <algorithm>
#include <cmath>

#include "harness/tasks/answers.hpp"
#include "harness/tasks/segmented.hpp"
#include "harness/tasks/values.cuh"
#include "harness/verify/checker.hpp"
#include "harness/verify/lowest.cuh"

namespace lab {
namespace {

constexpr std::size_t kChunk = 128;
constexpr std::size_t kLongestChain = 65536;  // of additions that a kernel is allowed

struct Bounds {
  const int* offsets;  // null for rows
  std::size_t length;
  std::size_t count;

  __device__ std::size_t begin(std::size_t which) const {
    return offsets != nullptr ? offsets[which] : which * length;
  }

  __device__ std::size_t holding(std::size_t element) const {
    if (offsets == nullptr) return element / length;
    std::size_t low = 0;
    for (std::size_t high = count; high - low > 1;) {
      const std::size_t middle = (low + high) / 2;
      (begin(middle) <= element ? low : high) = middle;
    }
    return low;
  }
};

// The extreme of floats is kept in `integer` too, as bits that sort as the values do.
struct Expected {
  long long integer;
  double sum;
  double magnitude;  // for min and max, the elements that are not NaN
};

__device__ long long key_of(Value value, Dtype dtype) {
  return dtype >= Dtype::f16 ? sortable(__double_as_longlong(value.real)) : value.integer;
}

__global__ void start_from(Value identity, Op op, Dtype dtype, std::size_t count,
                           Expected* expected) {
  const std::size_t which = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (which < count) expected[which] = {op == Op::sum ? 0 : key_of(identity, dtype), 0, 0};
}

// A thread takes a chunk of the input, so one giant segment costs no more than many small ones.
__global__ void gather_segments(const void* input, Op op, Dtype dtype, std::size_t n, Bounds bounds,
                                Expected* expected) {
  std::size_t i = (std::size_t{blockIdx.x} * blockDim.x + threadIdx.x) * kChunk;
  if (i >= n) return;
  const std::size_t end = min(n, i + kChunk);
  for (std::size_t which = bounds.holding(i); i < end; ++which) {
    Expected own{op == Op::sum ? 0 : op == Op::min ? LLONG_MAX : LLONG_MIN, 0, 0};
    for (const std::size_t stop = min(end, bounds.begin(which + 1)); i < stop; ++i) {
      const Value value = value_at(input, dtype, i);
      if (op == Op::sum) {
        own.integer = static_cast<unsigned long long>(own.integer) + value.integer;
        own.sum += value.real;
        own.magnitude += fabs(value.real);
      } else if (!isnan(value.real)) {
        const long long key = key_of(value, dtype);
        own.integer = op == Op::min ? min(own.integer, key) : max(own.integer, key);
        own.magnitude += 1;
      }
    }
    Expected& total = expected[which];
    atomicAdd(&total.magnitude, own.magnitude);
    if (op == Op::min) atomicMin(&total.integer, own.integer);
    if (op == Op::max) atomicMax(&total.integer, own.integer);
    if (op == Op::sum) {
      atomicAdd(reinterpret_cast<unsigned long long*>(&total.integer), own.integer);
      atomicAdd(&total.sum, own.sum);
    }
  }
}

// Leaves the float that is expected in `sum`, whatever the operation.
__global__ void find_wrong_segment(const void* output, Op op, Dtype result, std::size_t bytes,
                                   double rounding, Dtype rounded_to, Bounds bounds,
                                   Expected* expected, unsigned long long* first) {
  const std::size_t which = std::size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (which >= bounds.count) return;
  const std::size_t length = bounds.begin(which + 1) - bounds.begin(which);
  const Value got = value_at(output, result, which);
  Expected& own = expected[which];
  bool right =
      (static_cast<unsigned long long>(got.integer ^ own.integer) << (64 - 8 * bytes)) == 0;
  if (result >= Dtype::f16) {
    if (op != Op::sum) {
      own.sum =
          length > 0 && own.magnitude == 0 ? NAN : __longlong_as_double(sortable(own.integer));
    }
    const double tolerance = min(length, kLongestChain) * rounding * own.magnitude;
    const bool as_rounded = got.real == rounded(rounded_to, got.real) &&
                            rounded(rounded_to, own.sum - tolerance) <= got.real &&
                            got.real <= rounded(rounded_to, own.sum + tolerance);
    right = got.real == own.sum || (isnan(got.real) && isnan(own.sum)) ||
            (isfinite(own.sum) && (fabs(got.real - own.sum) <= tolerance || as_rounded));
  }
  if (!right) atomicMin(first, which);
}

}  // namespace

void Segmented::expect(const Call& call, const Contents& contents) {
  const auto [op, dtype, n] = std::tuple(problem_.op, problem_.dtype, problem_.n);
  const Bounds bounds{call.offsets, problem_.length, problem_.results};
  if (bounds.count == 0) return;
  const Answers answers = answers_for(problem_, contents, bounds.count * sizeof(Expected));
  expected_ = answers.memory;
  if (answers.are_known) return;
  const Reference nothing = compute_reference(nullptr, op, dtype, 0, call.stream);
  const Value identity{static_cast<long long>(nothing.integer), static_cast<double>(nothing.real)};
  auto* expected = static_cast<Expected*>(expected_);
  start_from<<<divide_up(bounds.count, 256), 256, 0, call.stream>>>(identity, op, dtype,
                                                                    bounds.count, expected);
  if (n > 0) {
    gather_segments<<<divide_up(n, 128 * kChunk), 128, 0, call.stream>>>(call.input, op, dtype, n,
                                                                         bounds, expected);
  }
  check(cudaGetLastError());
}

Finding Segmented::judge(const Call& call, Dtype result, Tolerance allowance) const {
  const Bounds bounds{call.offsets, problem_.length, problem_.results};
  if (bounds.count == 0) return {};
  auto* expected = static_cast<Expected*>(expected_);
  // The reference adds in double precision, so for f64 its own rounding counts as much again.
  const double rounding = allowance.exact ? 0 : std::ldexp(1, result == Dtype::f64 ? -52 : -24);
  const auto wrong = lowest_index(call.stream, [&](unsigned long long* first) {
    find_wrong_segment<<<divide_up(bounds.count, 256), 256, 0, call.stream>>>(
        call.output, problem_.op, result, size_of(result), rounding,
        allowance.rounded_to.value_or(Dtype::f64), bounds, expected, first);
  });
  if (!wrong) return {};

  const auto own = read_back<Expected>(expected + *wrong);
  std::uint64_t bits = 0;
  check(cudaMemcpy(&bits, static_cast<const char*>(call.output) + *wrong * size_of(result),
                   size_of(result), cudaMemcpyDeviceToHost));
  const Reference reference{static_cast<std::uint64_t>(own.integer), own.sum, own.magnitude};
  return {"wrong", (call.offsets != nullptr ? "segment " : "row ") + std::to_string(*wrong) + ": " +
                       lab::judge(result, bits, reference, 0).detail};
}

}  // namespace lab
