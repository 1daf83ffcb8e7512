#include "harness/verify/guards.hpp"

#include "harness/timing/blocking_kernel.hpp"

namespace lab {
namespace {

constexpr unsigned kShortBlockUs = 200;
constexpr unsigned kLongBlockUs = 20000;
constexpr const char* kOffTheStream =
    ". Events would time only part of it: keep its work on call.stream, or use the protocol "
    "'traced'";

enum class Start : std::uint8_t {
  settled,  // the device is idle, and the input ready
  late,     // the input becomes ready in the stream's order, so work elsewhere reads it too soon
  held,     // work elsewhere gets ahead of that on the stream
};

Finding attempt(Fixture& fixture, const Contents& contents, Start start) {
  fixture.begin(contents);
  if (contents.change != 0) fixture.run_on_other_values();
  if (start == Start::late) block_stream(fixture.call().stream, kShortBlockUs);
  fixture.arm();
  if (start != Start::late) check(cudaDeviceSynchronize());
  if (start == Start::held) block_stream(fixture.call().stream, kLongBlockUs);
  fixture.run();
  return fixture.verdict();
}

// Adds the likely cause to a wrong result. `before` is what the call ahead of it was given.
Finding explained(Fixture& fixture, Finding finding, const Contents& contents,
                  const std::optional<Contents>& before) {
  if (fixture.plan().undefined || fixture.plan().verify) return finding;
  const Problem& problem = fixture.planned().problem;
  // No order of addition rounds more than one chain through every element does.
  const bool could_be_rounding = !sums_exactly(contents.pattern) && fixture.verdict(problem.n).ok();
  bool remembers = false;
  // Two inputs of an extreme can have the same answer by chance, unless one is the other changed.
  if (before && (problem.op == Op::sum || contents.change != 0)) {
    fixture.begin(*before);  // which leaves the output as it is
    remembers = fixture.verdict().ok();
  }
  if (fixture.planned().by_events() && attempt(fixture, contents, Start::held).ok()) {
    finding.detail += ", but it is right while its stream is held, so some of its work seems to " +
                      std::string("run on another") + kOffTheStream;
  } else if (remembers) {
    finding.detail +=
        ", which was the answer before the input changed: it seems to remember its result";
  } else if (could_be_rounding && attempt(fixture, contents, Start::held).ok()) {
    finding.detail += ", but it is right on a second try, so it seems to have a race";
  } else if (could_be_rounding) {
    finding.detail +=
        ". Every exact input passes, so the cause is rounding. Add in a tree or in a wider type, "
        "so that no float takes a long run of additions";
  }
  return finding;
}

// Those that show a dropped or repeated element. The needles are first, last and anywhere.
std::vector<Contents> coverage_inputs(const Fixture& fixture) {
  const std::uint64_t seed = fixture.seed();
  if (fixture.planned().problem.op == Op::sum) return {fixture.contents(Pattern::exact, seed)};
  return {fixture.contents(Pattern::needle, seed), fixture.contents(Pattern::needle, seed + 1),
          fixture.contents(Pattern::needle, seed + 2)};
}

std::vector<Contents> inputs_for(const Fixture& fixture) {
  if (fixture.plan().verify) return {fixture.own_contents()};
  const Problem& problem = fixture.planned().problem;
  std::vector<Contents> inputs = coverage_inputs(fixture);
  inputs.push_back(inputs.back().with_change(1));
  const auto add = [&](Pattern pattern) {
    if (!fixture.task().takes(pattern)) return;
    inputs.push_back(fixture.contents(pattern, fixture.seed() + inputs.size()));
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
  inputs.push_back(fixture.own_contents());
  return inputs;
}

}  // namespace

std::size_t check_steps(const Fixture& fixture) { return inputs_for(fixture).size(); }

Finding check_step(Fixture& fixture, std::size_t step) {
  const bool by_events = fixture.planned().by_events();
  if (const std::string& escape = fixture.launches().escape; by_events && !escape.empty()) {
    return {"wrong", escape + kOffTheStream};
  }
  const std::vector<Contents> inputs = inputs_for(fixture);
  const Contents& contents = inputs.at(step);
  const bool changed = contents.change != 0;
  Finding finding = attempt(fixture, contents, changed && by_events ? Start::late : Start::settled);
  if (!changed && (!finding.ok() || step == 0 || step + 1 == inputs.size())) {
    if (Finding intact = fixture.input_intact(); !intact.ok()) return intact;
  }
  if (finding.status != "wrong") return finding;
  const auto before = step > 0 ? std::optional(inputs[step - 1]) : std::nullopt;
  return explained(fixture, finding, contents, before);
}

Finding check_thoroughly(Fixture& fixture) {
  for (std::size_t step = 0, steps = check_steps(fixture); step < steps; ++step) {
    if (Finding finding = check_step(fixture, step); !finding.ok()) return finding;
  }
  return {};
}

Finding check_coverage(Fixture& fixture) {
  for (const Contents& contents : coverage_inputs(fixture)) {
    if (Finding finding = attempt(fixture, contents, Start::settled); !finding.ok()) return finding;
  }
  return {};
}

}  // namespace lab
