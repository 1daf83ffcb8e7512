// One case on one set of buffers: preparing a call, making it and judging it.
#pragma once

#include "harness/data/buffers.hpp"
#include "harness/driver/cases.hpp"
#include "harness/tasks/task.hpp"

namespace lab {

inline constexpr const char* kAltered = "it altered element ";

class Fixture {
 public:
  Fixture(Case planned, Plan plan, Buffers& buffers, std::uint64_t seed);

  [[nodiscard]] const Case& planned() const { return planned_; }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const Call& call() const { return call_; }
  [[nodiscard]] const Launches& launches() const { return launches_; }
  [[nodiscard]] const Task& task() const { return *task_; }
  [[nodiscard]] std::uint64_t seed() const { return seed_; }
  [[nodiscard]] Dtype result_type() const { return plan_.result.value_or(planned_.problem.dtype); }
  [[nodiscard]] Contents contents(Pattern pattern, std::uint64_t seed) const;
  [[nodiscard]] Contents own_contents() const { return contents(planned_.pattern, seed_); }
  // For a `random` case, an input with one right answer, so that a timed sample needs no tolerance.
  [[nodiscard]] Contents timed_contents() const;

  // Takes over the buffers: loads this input and zeroes the workspace.
  void begin(const Contents& contents);
  // A call whose answer is not wanted, on an input that differs in a few elements.
  void run_on_other_values();
  // Before each call: restores the input, and poisons the output or zeroes a user kernel's.
  void arm();
  void restore_input();
  void run();
  void set_after_launch(std::function<void(const void*)> hook) {
    call_.after_launch = std::move(hook);
  }
  // Waits for all the device's work, then judges the call.
  // A float sum is allowed the rounding of `more_additions` further additions in one chain.
  Finding verdict(std::size_t more_additions = 0);
  [[nodiscard]] std::uint64_t result_bits() const { return result_bits_; }
  // From a call's start until the device was idle, on the host's clock.
  [[nodiscard]] double shortest_call_seconds() const { return shortest_call_.count(); }
  // Says where the call has written to an input that it should only read.
  Finding input_intact();

 private:
  // The call is on the buffers' own stream, and so is the work of loading them.
  Call load(const Contents& contents);
  void move_to_partition();
  void reset_output();

  Case planned_;
  Plan plan_;
  Buffers& buffers_;
  std::uint64_t seed_;
  std::unique_ptr<Task> task_;
  Contents contents_{};
  Call call_;
  cudaStream_t partition_ = nullptr;
  Launches launches_;
  std::uint64_t result_bits_ = 0;
  std::chrono::steady_clock::time_point started_;
  std::chrono::duration<double> shortest_call_ = std::chrono::hours(1);
};

}  // namespace lab
