// argmin and argmax: an array in, the extreme and its first index out.
// NaN is passed over. Nothing but NaN gives index 0, and no element at all gives -1.
#include <algorithm>

#include "harness/tasks/values.cuh"
#include "harness/tasks/whole.hpp"
#include "harness/verify/lowest.cuh"

namespace lab {
namespace {

__global__ void find_first(const void* input, Dtype dtype, std::size_t n, Value wanted,
                           unsigned long long* first) {
  const std::size_t threads = std::size_t{gridDim.x} * blockDim.x;
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += threads) {
    const Value value = value_at(input, dtype, i);
    if (value.integer == wanted.integer && value.real == wanted.real) {
      atomicMin(first, i);
      return;
    }
  }
}

class Arg : public Whole {
 public:
  using Whole::Whole;

  void attach(Call& call) const override { call.index = static_cast<long long*>(call.output) + 1; }

  void expect(const Call& call, const Contents& contents) override {
    Whole::expect(call, contents);
    static std::map<std::pair<Op, ContentsKey>, long long> known;
    const auto [place, added] = known.try_emplace({problem_.op, contents.key()}, -1);
    if (added && problem_.n > 0) {
      const Value wanted{static_cast<long long>(reference_.integer),
                         static_cast<double>(reference_.real)};
      const auto blocks = std::min<std::size_t>(divide_up(problem_.n, 256), 1024);
      const auto first = lowest_index(call.stream, [&](unsigned long long* found) {
        find_first<<<blocks, 256, 0, call.stream>>>(call.input, problem_.dtype, problem_.n, wanted,
                                                    found);
      });
      place->second = static_cast<long long>(first.value_or(0));
    }
    index_ = place->second;
  }

  Finding judge(const Call& call, Dtype result, Tolerance tolerance) const override {
    if (Finding value = Whole::judge(call, result, tolerance); !value.ok()) return value;
    const auto index = read_back<long long>(call.index);
    if (index == index_) return {};
    return {"wrong", "expected index " + std::to_string(index_) + ", the first with that value, " +
                         "got " + std::to_string(index)};
  }

 private:
  long long index_ = -1;
};

[[maybe_unused]] const bool kHasArg = register_task<Arg>("arg");

}  // namespace
}  // namespace lab
