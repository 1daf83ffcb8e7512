// The ways in which the driver can go through a plan. Each gives one outcome a case.
#pragma once

#include "harness/trial.hpp"
#include "harness/watchdog.hpp"

namespace lab {

struct Job {
  std::vector<Case> cases;
  std::uint64_t seed;
  Watchdog& watchdog;
};

// Checks every case, then hands the right ones to Google Benchmark.
std::vector<Outcome> time_cases(const Job& job);

enum class Inspection : std::uint8_t {
  check,     // thorough checks, and the untimed protocols
  sanitize,  // one call on exact allocations
  profile,   // one call inside the profiler's range
};

// One case at a time, each on buffers and a stream of its own.
std::vector<Outcome> inspect_cases(const Job& job, Inspection inspection);

// What a set of buffers must hold, in bytes.
struct Capacity {
  std::size_t input = 0;
  std::size_t workspace = 0;
  std::size_t output = 0;

  Capacity() = default;
  Capacity(const Case& planned, const Plan& plan)
      : input(planned.input_bytes()),
        workspace(plan.workspace_bytes),
        output(planned.output_bytes()) {}

  [[nodiscard]] Buffers buffers(Placement placement, std::uint64_t seed) const {
    return {input, workspace, placement, seed, output};
  }
};

// Looks for the smallest size, up to the case's own, at which its kernel is wrong.
Finding screen(const Case& planned, const Job& job);

// The kernel's plan, or nothing where the outcome now says why the case is skipped.
std::optional<Plan> plan_or_skip(const Case& planned, Outcome& outcome);
bool fits_or_skip(const Capacity& capacity, Outcome& outcome);
void check_before_timing(Trial& trial, Outcome& outcome);

}  // namespace lab
