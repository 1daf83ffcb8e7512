// What a call does on the device, on every stream, as CUPTI records it.
#pragma once

#include "harness/driver/cases.hpp"

namespace lab {

struct Activity {
  std::uint64_t start = 0;  // nanoseconds
  std::uint64_t end = 0;
  Launches kernel;  // a count of 0 for a copy or a memset
};

// A Refusal says why this process cannot trace.
void require_tracing();

// Now, on the clock of the activities.
std::uint64_t trace_clock();

// In the order of their starts. The device is idle before and after.
std::vector<Activity> trace(const std::function<void()>& work);

}  // namespace lab
