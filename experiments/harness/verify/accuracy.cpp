#include "harness/verify/accuracy.hpp"

#include <cmath>

namespace lab {
namespace {

constexpr int kRepeats = 16;

bool call_once(Fixture& fixture, Outcome& outcome) {
  fixture.arm();
  fixture.run();
  outcome.finding = fixture.verdict();
  return outcome.finding.ok();
}

}  // namespace

void measure_accuracy(Fixture& fixture, Outcome& outcome) {
  long double squared_error = 0;
  long double squared_sum = 0;
  for (int seed = 1; seed <= fixture.planned().repetitions; ++seed) {
    fixture.begin(fixture.contents(fixture.planned().pattern, seed));
    if (!call_once(fixture, outcome)) return;
    const long double exact = fixture.task().reference()->real;
    squared_error += std::pow(decode(fixture.result_type(), fixture.result_bits()) - exact, 2);
    squared_sum += exact * exact;
  }
  if (squared_sum > 0) outcome.rms_error = std::sqrt(squared_error / squared_sum);

  const std::uint64_t first = fixture.result_bits();
  bool repeats = true;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    if (!call_once(fixture, outcome)) return;
    repeats = repeats && fixture.result_bits() == first;
  }
  outcome.repeatable = repeats;
}

}  // namespace lab
