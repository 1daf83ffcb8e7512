// What rows and segments share: a value for each stretch of the input, checked on the device.
// An empty stretch gives the identity. NaN makes a sum NaN, and min and max pass it over.
#pragma once

#include "harness/tasks/task.hpp"

namespace lab {

class Segmented : public Task {
 public:
  using Task::Task;

  void expect(const Call& call, const Contents& contents) override;
  [[nodiscard]] Finding judge(const Call& call, Dtype result, Tolerance tolerance) const override;

 private:
  void* expected_ = nullptr;
};

}  // namespace lab
