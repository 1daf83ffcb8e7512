#include <cuda_profiler_api.h>

#include "harness/driver/modes.hpp"
#include "harness/verify/accuracy.hpp"

namespace lab {
namespace {

void call_once(Fixture& fixture, Outcome& outcome, bool profiled) {
  outcome.launches = fixture.launches();
  if (fixture.plan().user_kernel)
    fixture.run_on_other_values();  // its first call may compile or tune
  fixture.arm();
  check(cudaDeviceSynchronize());
  if (profiled) check(cudaProfilerStart());
  fixture.run();
  check(cudaDeviceSynchronize());
  if (profiled) check(cudaProfilerStop());
  outcome.finding = fixture.verdict();
}

Outcome inspect(const Case& planned, Inspection inspection, std::uint64_t seed) {
  Outcome outcome;
  const std::optional<Plan> plan = plan_or_skip(planned, outcome);
  if (!plan || !fits_or_skip({planned, *plan}, outcome)) return outcome;
  Buffers buffers =
      Capacity(planned, *plan)
          .buffers(inspection == Inspection::sanitize ? Placement::exact : Placement::guarded,
                   seed);
  Fixture fixture(planned, *plan, buffers, seed);
  if (inspection != Inspection::check) {
    call_once(fixture, outcome, inspection == Inspection::profile);
    return outcome;
  }
  check_before_timing(fixture, outcome);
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
    outcomes.push_back(inspect(planned, inspection, job.seed));
  }
  return outcomes;
}

}  // namespace lab
