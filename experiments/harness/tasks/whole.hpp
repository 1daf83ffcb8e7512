// sum, min and max: an array in, a value out.
#pragma once

#include "harness/tasks/task.hpp"
#include "harness/verify/checker.hpp"

namespace lab {

class Whole : public Task {
 public:
  using Task::Task;

  void expect(const Call& call, const Contents& contents) override {
    static std::map<std::tuple<Op, std::size_t, ContentsKey>, Reference> known;
    const auto [place, added] = known.try_emplace({problem_.op, problem_.n, contents.key()});
    if (added) {
      place->second = compute_reference(call.input, problem_.op, problem_.dtype, problem_.n,
                                        call.stream, call.second);
    }
    reference_ = place->second;
  }

  [[nodiscard]] Finding judge(const Call& call, Dtype result, Tolerance tolerance) const override {
    return lab::judge(result, read_back<std::uint64_t>(call.output), reference_,
                      tolerance.exact ? 0 : tolerance.depth, tolerance.rounded_to);
  }

  [[nodiscard]] const Reference* reference() const override { return &reference_; }

 protected:
  Reference reference_;
};

}  // namespace lab
