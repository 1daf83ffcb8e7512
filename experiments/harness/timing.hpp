// The timed protocols. See docs/method.md.
#pragma once

#include "harness/eviction.hpp"
#include "harness/trial.hpp"

namespace lab {

class Stopwatch {
 public:
  // One sample, in seconds. The last call's result is left for the trial to judge.
  double measure(Trial& trial);
  // Of the last sample that was traced.
  [[nodiscard]] const Launches& traced_launches() const { return traced_; }
  // How long that call stayed on the host after its last work on the device.
  [[nodiscard]] double host_us() const { return host_us_; }

 private:
  void evict(const Trial& trial) const;
  double back_to_back(Trial& trial);
  double from_a_graph(Trial& trial);
  double between_events(Trial& trial, const std::function<void()>& enqueue);
  double elapsed();
  double with_trace(Trial& trial);
  static double with_host_clock(Trial& trial);

  Eviction eviction_;
  Event start_ = make_event();
  Event stop_ = make_event();
  std::mt19937 random_;  // no kernel can tell the next change from a count of its calls
  double host_us_ = 0;
  Launches traced_;
};

}  // namespace lab
