#include "harness/accuracy.hpp"

#include <cmath>

namespace lab {
namespace {

constexpr int kRepeats = 16;

bool call_once(Trial& trial, Outcome& outcome) {
  trial.arm();
  trial.run();
  outcome.finding = trial.verdict();
  return outcome.finding.ok();
}

}  // namespace

void measure_accuracy(Trial& trial, Outcome& outcome) {
  long double squared_error = 0;
  long double squared_sum = 0;
  for (int seed = 1; seed <= trial.planned().repetitions; ++seed) {
    trial.begin(trial.contents(trial.planned().pattern, seed));
    if (!call_once(trial, outcome)) return;
    const long double exact = trial.task().reference()->real;
    squared_error += std::pow(decode(trial.result_type(), trial.result_bits()) - exact, 2);
    squared_sum += exact * exact;
  }
  if (squared_sum > 0) outcome.rms_error = std::sqrt(squared_error / squared_sum);

  const std::uint64_t first = trial.result_bits();
  bool repeats = true;
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
    if (!call_once(trial, outcome)) return;
    repeats = repeats && trial.result_bits() == first;
  }
  outcome.repeatable = repeats;
}

}  // namespace lab
