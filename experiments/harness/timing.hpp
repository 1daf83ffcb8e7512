// The three protocols. See docs/method.md.
#pragma once

#include "harness/eviction.hpp"
#include "harness/trial.hpp"

namespace lab {

class Stopwatch {
 public:
  // One sample, in seconds. The last call's result is left for the trial to judge.
  double measure(Trial& trial);

 private:
  double with_events(Trial& trial);
  static double with_host_clock(Trial& trial);

  Eviction eviction_;
  Event start_ = make_event();
  Event stop_ = make_event();
};

}  // namespace lab
