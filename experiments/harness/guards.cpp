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
  bool remembers = false;
  if (before) {
    trial.begin(*before);  // which leaves the output as it is
    remembers = trial.verdict().ok();
  }
  if (trial.planned().by_events() && attempt(trial, contents, Start::held).ok()) {
    finding.detail += ", but it is right while its stream is held, so some of its work seems to " +
                      std::string("run on another") + kOffTheStream;
  } else if (remembers) {
    finding.detail +=
        ", which was the answer before the input changed: it seems to remember its result";
  }
  return finding;
}

std::vector<Contents> inputs_for(const Trial& trial) {
  if (trial.plan().verify) return {trial.own_contents()};
  const Pattern exact = trial.planned().problem.op == Op::sum ? Pattern::signs : Pattern::needle;
  const auto draw = [&](int index) { return trial.contents(exact, trial.seed() + index); };
  // A dropped block of signs can sum to zero, but hardly under three seeds.
  return {draw(0), draw(1), draw(2), draw(2).with_change(1), trial.own_contents()};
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

}  // namespace lab
