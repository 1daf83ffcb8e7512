#include <cuda_profiler_api.h>

#include "harness/driver/modes.hpp"
#include "harness/verify/accuracy.hpp"

namespace lab {
namespace {

// The profiler replays each launch many times, but only the first launch's counters are kept. So it
// is stopped after that launch where the kernel allows it. Returns whether it was.
bool run_profiled(Fixture& fixture) {
  bool has_stopped = false;
  const auto stop = [&] {
    check(cudaDeviceSynchronize());
    if (!has_stopped) check(cudaProfilerStop());
    has_stopped = true;
  };
  // A traced case keeps the counters of its longest launch, which may be a later one.
  const bool is_traced = fixture.planned().protocol == Protocol::traced;
  fixture.set_after_launch([&](const void* kernel) {
    if (!is_traced && kernel == fixture.launches().function) stop();
  });
  check(cudaProfilerStart());
  fixture.run();
  fixture.set_after_launch(nullptr);
  const bool stopped_early = has_stopped;
  stop();
  return stopped_early;
}

void call_once(Fixture& fixture, Outcome& outcome, bool profiled) {
  outcome.launches = fixture.launches();
  if (fixture.plan().user_kernel)
    fixture.run_on_other_values();  // its first call may compile or tune
  fixture.arm();
  check(cudaDeviceSynchronize());
  // A call's launches are known from its graph or its trace. Otherwise they cannot be counted.
  if (!profiled ||
      (outcome.launches.count == 0 && fixture.planned().protocol != Protocol::traced)) {
    fixture.run();
  } else if (run_profiled(fixture)) {
    outcome.launches.count = 1;
  }
  outcome.finding = fixture.verdict();
}

Outcome inspect(const Case& planned, Inspection inspection, const Job& job) {
  const std::uint64_t seed = job.seed;
  Outcome outcome;
  const std::optional<Plan> plan = plan_or_skip(planned, outcome);
  if (!plan || inspection == Inspection::prepare) return outcome;
  if (!fits_or_skip({planned, *plan}, outcome)) return outcome;
  Buffers buffers =
      Capacity(planned, *plan)
          .buffers(inspection == Inspection::sanitize ? Placement::exact : Placement::guarded,
                   seed);
  Fixture fixture(planned, *plan, buffers, seed);
  if (inspection != Inspection::check) {
    call_once(fixture, outcome, inspection == Inspection::profile);
    return outcome;
  }
  check_before_timing({{&fixture, &outcome}}, job.watchdog);
  if (outcome.finding.ok() && planned.protocol == Protocol::accuracy) {
    measure_accuracy(fixture, outcome);
  }
  return outcome;
}

}  // namespace

std::vector<Outcome> inspect_cases(const Job& job, Inspection inspection) {
  std::vector<Outcome> outcomes;
  for (const Case& planned : job.cases) {
    job.watchdog.enter(planned.name);
    outcomes.push_back(inspect(planned, inspection, job));
  }
  return outcomes;
}

}  // namespace lab
