#include <benchmark/benchmark.h>

#include <deque>

#include "harness/driver/modes.hpp"
#include "harness/timing/stopwatch.hpp"
#include "harness/timing/trace.hpp"

namespace lab {
namespace {

constexpr std::chrono::seconds kLoading(180);  // a Python file may compile an extension

// The plain cases' capacity, then the twins'.
using Capacities = std::array<Capacity, 2>;

std::optional<Plan> preflight(const Case& planned, Capacities& capacities, Outcome& outcome) {
  try {
    if (planned.protocol == Protocol::traced) require_tracing();
  } catch (const Refusal& refusal) {
    outcome.finding = {"skipped", refusal.what()};
    return std::nullopt;
  }
  std::optional<Plan> plan = plan_or_skip(planned, outcome);
  if (!plan) return plan;
  Capacities grown = capacities;
  Capacity& own = grown.at(planned.twin ? 1 : 0);
  own = own.covering({planned, *plan});
  Capacity both;
  for (const auto part : {&Capacity::input, &Capacity::workspace, &Capacity::output}) {
    both.*part = grown[0].*part + grown[1].*part;
  }
  if (!fits_or_skip(both, outcome)) return std::nullopt;
  capacities = grown;
  return plan;
}

// A kernel that fails at any size gets no time in any of its cases.
void sweep_kernels(const Job& job, std::vector<std::optional<Plan>>& plans,
                   std::vector<Outcome>& outcomes) {
  std::map<std::string, std::size_t> largest;  // of the cases that each module takes
  for (std::size_t index = 0; index < plans.size(); ++index) {
    const Case& planned = job.cases[index];
    const std::optional<Plan>& plan = plans[index];
    if (!plan || plan->verify || plan->undefined || planned.sweep_time.count() == 0) continue;
    std::size_t& chosen = largest.try_emplace(planned.module, index).first->second;
    if (planned.problem.n > job.cases[chosen].problem.n) chosen = index;
  }
  for (const auto& [module, chosen] : largest) {
    const Finding finding = sweep_sizes(job.cases[chosen], job);
    for (std::size_t index = 0; index < plans.size() && !finding.ok(); ++index) {
      if (!plans[index] || job.cases[index].module != module) continue;
      outcomes[index].finding = finding;
      plans[index].reset();
    }
  }
}

// A wrong sample is not reported through SkipWithError, which some releases of Google Benchmark
// cannot mix with good repetitions. The outcome says so instead, and all its times are dropped.
void take_sample(benchmark::State& state, Stopwatch& stopwatch, Fixture& fixture,
                 Outcome& outcome) {
  while (state.KeepRunning()) {
    state.SetIterationTime(stopwatch.measure(fixture));
    if (const Finding finding = fixture.verdict(); !finding.ok()) {
      outcome.finding = {finding.status, "in a timed call: " + finding.detail};
    }
  }
  if (fixture.planned().protocol != Protocol::traced) return;
  outcome.launches = stopwatch.traced_launches();
  outcome.host_us.push_back(stopwatch.host_us());
}

}  // namespace

std::vector<Outcome> time_cases(const Job& job) {
  Stopwatch stopwatch;
  std::vector<Outcome> outcomes(job.cases.size());
  std::vector<std::optional<Plan>> plans;
  Capacities capacities;
  for (std::size_t index = 0; index < job.cases.size(); ++index) {
    const Case& planned = job.cases[index];
    job.watchdog.enter(planned.name, kLoading);
    plans.push_back(preflight(planned, capacities, outcomes[index]));
  }
  sweep_kernels(job, plans, outcomes);

  Buffers plain = capacities[0].buffers(Placement::guarded, job.seed);
  Buffers twin = capacities[1].buffers(Placement::guarded, ~job.seed);
  std::deque<Fixture> fixtures;
  for (std::size_t index = 0; index < job.cases.size(); ++index) {
    const Case& planned = job.cases[index];
    const std::optional<Plan>& plan = plans[index];
    if (!plan) continue;
    job.watchdog.enter(planned.name);
    Fixture& fixture = fixtures.emplace_back(planned, *plan, planned.twin ? twin : plain, job.seed);
    Outcome& outcome = outcomes[index];
    check_before_timing(fixture, outcome);
    if (!outcome.finding.ok()) continue;

    const auto sample = [&job, &stopwatch, &fixture, &outcome](benchmark::State& state) {
      job.watchdog.enter(fixture.planned().name);
      take_sample(state, stopwatch, fixture, outcome);
    };
    benchmark::RegisterBenchmark(planned.name.c_str(), sample)
        ->UseManualTime()
        ->Unit(benchmark::kMicrosecond)
        ->Iterations(1)
        ->Repetitions(planned.repetitions);
  }
  benchmark::RunSpecifiedBenchmarks();
  return outcomes;
}

}  // namespace lab
