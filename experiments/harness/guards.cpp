#include "harness/guards.hpp"

#include "harness/hold.hpp"

namespace lab {
namespace {

constexpr unsigned kShortHoldUs = 200;
constexpr unsigned kLongHoldUs = 20000;
constexpr const char* kOffTheStream =
    ". Events would time only part of it: keep its work on call.stream, or use the protocol "
    "'traced'";

enum class Start : std::uint8_t {
  settled,  // the device is idle, and the input ready
  late,     // the input becomes ready in the stream's order, so work elsewhere reads it too soon
  held,     // work elsewhere gets ahead of that on the stream
};

Finding attempt(Trial& trial, const Contents& contents, Start start) {
  trial.begin(contents);
  if (contents.change != 0) trial.run_on_other_values();
  if (start == Start::late) hold_stream(trial.call().stream, kShortHoldUs);
  trial.arm();
  if (start != Start::late) check(cudaDeviceSynchronize());
  if (start == Start::held) hold_stream(trial.call().stream, kLongHoldUs);
  trial.run();
  return trial.verdict();
}

// Adds the likely cause to a wrong result. `before` is what the call ahead of it was given.
Finding explained(Trial& trial, Finding finding, const Contents& contents,
                  const std::optional<Contents>& before) {
  if (trial.plan().undefined || trial.plan().verify) return finding;
  const Problem& problem = trial.planned().problem;
  bool remembers = false;
  // Two inputs of an extreme can have the same answer by chance, unless one is the other changed.
  if (before && (problem.op == Op::sum || contents.change != 0)) {
    trial.begin(*before);  // which leaves the output as it is
    remembers = trial.verdict().ok();
  }
  if (trial.planned().by_events() && attempt(trial, contents, Start::held).ok()) {
    finding.detail += ", but it is right while its stream is held, so some of its work seems to " +
                      std::string("run on another") + kOffTheStream;
  } else if (remembers) {
    finding.detail +=
        ", which was the answer before the input changed: it seems to remember its result";
  } else if (problem.op == Op::sum && is_float(problem.dtype) && !sums_exactly(contents.pattern)) {
    finding.detail +=
        ". Every exact input passes, so the cause is rounding. Add in a tree or in a wider type, "
        "so that no float takes a long run of additions";
  }
  return finding;
}

// Those that show a dropped or repeated element. The needles are first, last and anywhere.
std::vector<Contents> coverage_inputs(const Trial& trial) {
  const std::uint64_t seed = trial.seed();
  if (trial.planned().problem.op == Op::sum) return {trial.contents(Pattern::exact, seed)};
  return {trial.contents(Pattern::needle, seed), trial.contents(Pattern::needle, seed + 1),
          trial.contents(Pattern::needle, seed + 2)};
}

std::vector<Contents> inputs_for(const Trial& trial) {
  if (trial.plan().verify) return {trial.own_contents()};
  const Problem& problem = trial.planned().problem;
  std::vector<Contents> inputs = coverage_inputs(trial);
  inputs.push_back(inputs.back().with_change(1));
  const auto add = [&](Pattern pattern) {
    inputs.push_back(trial.contents(pattern, trial.seed() + inputs.size()));
  };
  add(Pattern::positive);
  add(Pattern::negative);
  if (problem.op != Op::sum) {
    add(Pattern::ties);  // dense under one seed, and sparse under the next
    add(Pattern::ties);
  } else if (is_float(problem.dtype)) {
    add(Pattern::huge);
    add(Pattern::tiny);
  }
  inputs.push_back(trial.own_contents());
  return inputs;
}

}  // namespace

Finding check_thoroughly(Trial& trial) {
  const bool by_events = trial.planned().by_events();
  if (const std::string& escape = trial.launches().escape; by_events && !escape.empty()) {
    return {"wrong", escape + kOffTheStream};
  }
  std::optional<Contents> before;
  const std::vector<Contents> inputs = inputs_for(trial);
  for (const Contents& contents : inputs) {
    const bool changed = contents.change != 0;
    Finding finding = attempt(trial, contents, changed && by_events ? Start::late : Start::settled);
    if (!changed && (!finding.ok() || !before || &contents == &inputs.back())) {
      if (Finding intact = trial.input_intact(); !intact.ok()) return intact;
    }
    if (finding.status == "wrong") return explained(trial, finding, contents, before);
    if (!finding.ok()) return finding;
    before = contents;
  }
  return {};
}

Finding check_coverage(Trial& trial) {
  for (const Contents& contents : coverage_inputs(trial)) {
    if (Finding finding = attempt(trial, contents, Start::settled); !finding.ok()) return finding;
  }
  return {};
}

}  // namespace lab
