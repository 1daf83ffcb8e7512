// dot: two arrays in, the sum of their products out. The second follows the first in one buffer.
#include "harness/tasks/whole.hpp"

namespace lab {
namespace {

class Dot : public Whole {
 public:
  explicit Dot(const Problem& problem) : Whole(problem) {
    constexpr std::size_t kAlignment = 256;
    const std::size_t size = size_of(problem.dtype);
    problem_.second_at = divide_up(problem.n * size, kAlignment) * kAlignment / size;
  }

  void attach(Call& call) const override {
    call.second = static_cast<char*>(call.input) + problem_.second_at * size_of(problem_.dtype);
  }

  [[nodiscard]] Finding judge(const Call& call, Dtype result, Tolerance tolerance) const override {
    tolerance.depth += 2;  // each product is rounded too, by the kernel and by the reference
    return Whole::judge(call, result, tolerance);
  }
};

[[maybe_unused]] const bool kHasDot = register_task<Dot>("dot");

}  // namespace
}  // namespace lab
