#include <benchmark/benchmark.h>

#include <deque>

#include "harness/modes.hpp"
#include "harness/timing.hpp"

namespace lab {
namespace {

// What one set of buffers must hold to serve all its cases.
struct Capacity {
  std::size_t input = 0;
  std::size_t workspace = 0;

  [[nodiscard]] std::size_t total() const { return input + workspace; }
};

// The plain cases' capacity, then the twins'.
using Capacities = std::array<Capacity, 2>;

std::optional<Plan> admit(const Case& planned, Capacities& capacities, Outcome& outcome) {
  std::optional<Plan> plan = plan_or_skip(planned, outcome);
  if (!plan) return plan;
  Capacities grown = capacities;
  Capacity& own = grown.at(planned.twin ? 1 : 0);
  own = {std::max(own.input, planned.input_bytes()),
         std::max(own.workspace, plan->workspace_bytes)};
  if (!fits_or_skip(grown[0].total() + grown[1].total(), outcome)) return std::nullopt;
  capacities = grown;
  return plan;
}

// A wrong sample is not reported through SkipWithError, which some releases of Google Benchmark
// cannot mix with good repetitions. The outcome says so instead, and all its times are dropped.
void take_sample(benchmark::State& state, Stopwatch& stopwatch, Trial& trial, Outcome& outcome) {
  while (state.KeepRunning()) {
    state.SetIterationTime(stopwatch.measure(trial));
    if (Finding finding = trial.verdict(); !finding.ok()) outcome.finding = finding;
  }
}

}  // namespace

std::vector<Outcome> time_cases(const Job& job) {
  Stopwatch stopwatch;
  std::vector<Outcome> outcomes(job.cases.size());
  std::vector<std::optional<Plan>> plans;
  Capacities capacities;
  for (std::size_t index = 0; index < job.cases.size(); ++index) {
    job.watchdog.enter(job.cases[index].name);
    plans.push_back(admit(job.cases[index], capacities, outcomes[index]));
  }

  Buffers plain(capacities[0].input, capacities[0].workspace, Placement::guarded, job.seed);
  Buffers twin(capacities[1].input, capacities[1].workspace, Placement::guarded, ~job.seed);
  std::deque<Trial> trials;
  for (std::size_t index = 0; index < job.cases.size(); ++index) {
    const Case& planned = job.cases[index];
    const std::optional<Plan>& plan = plans[index];
    if (!plan) continue;
    job.watchdog.enter(planned.name);
    Trial& trial = trials.emplace_back(planned, *plan, planned.twin ? twin : plain, job.seed);
    Outcome& outcome = outcomes[index];
    check_before_timing(trial, outcome);
    if (!outcome.finding.ok()) continue;

    const auto sample = [&job, &stopwatch, &trial, &outcome](benchmark::State& state) {
      job.watchdog.enter(trial.planned().name);
      take_sample(state, stopwatch, trial, outcome);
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
