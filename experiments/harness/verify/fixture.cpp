#include "harness/verify/fixture.hpp"

#include "harness/timing/launches.hpp"
#include "harness/timing/sm_partition.hpp"
#include "harness/verify/checker.hpp"

namespace lab {
namespace {

constexpr int kPoisonByte = 0xdb;
constexpr std::size_t kThreadsIfUnknown = 1024;

std::string described(const Contents& contents) {
  switch (contents.pattern) {
    case Pattern::exact:
      return "an input whose sum is exact in any order";
    case Pattern::huge:
      return "large values whose sum is exact in any order";
    case Pattern::tiny:
      return "small values whose sum is exact in any order";
    case Pattern::positive:
      return "an input that is all positive";
    case Pattern::negative:
      return "an input that is all negative";
    case Pattern::ties:
      return "an input with ties";
    case Pattern::needle:
      return "an input with one least and one greatest element";
    default:
      const auto place = static_cast<std::size_t>(contents.pattern);
      return "the '" + std::string(kPatternNames.at(place)) + "' input";
  }
}

}  // namespace

Fixture::Fixture(Case planned, Plan plan, Buffers& buffers, std::uint64_t seed)
    : planned_(std::move(planned)),
      plan_(std::move(plan)),
      buffers_(buffers),
      seed_(seed),
      task_(make_task(planned_.problem)) {
  begin(own_contents());
  arm();
  if (!plan_.synchronises && !plan_.user_kernel) launches_ = describe_launches(plan_, call_);
  if (planned_.sms) partition_ = partition_of(*planned_.sms).stream;
  move_to_partition();
}

Contents Fixture::contents(Pattern pattern, std::uint64_t seed) const {
  const Problem& problem = planned_.problem;
  const std::size_t longest = std::max(problem.length, problem.longest_segment);
  return {pattern,    problem.dtype, problem.input_elements(),         seed, 0,
          problem.op, problem.n,     longest > 0 ? longest : problem.n};
}

Contents Fixture::timed_contents() const {
  const Problem& problem = planned_.problem;
  if (planned_.pattern != Pattern::random) return own_contents();
  if (problem.op == Op::sum) return contents(Pattern::exact, seed_);
  // Random integers already reach both limits, which leaves no room to plant a new extreme.
  return is_float(problem.dtype) ? own_contents() : contents(Pattern::needle, seed_);
}

Call Fixture::load(const Contents& contents) {
  if (partition_ != nullptr) check(cudaStreamSynchronize(partition_));
  return buffers_.load(contents, planned_.problem.offset);
}

void Fixture::move_to_partition() {
  if (partition_ == nullptr) return;
  check(cudaStreamSynchronize(buffers_.stream()));
  call_.stream = partition_;
}

void Fixture::begin(const Contents& contents) {
  contents_ = contents;
  call_ = load(contents_);
  call_.copy_between_passes = planned_.protocol == Protocol::sample;
  task_->attach(call_);
  if (!plan_.verify) task_->expect(call_, contents_);
  check(cudaMemsetAsync(call_.workspace, 0, plan_.workspace_bytes, call_.stream));
  if (plan_.prepare) plan_.prepare(call_);
  move_to_partition();
}

void Fixture::run_on_other_values() {
  load(contents_.with_change(0));
  if (plan_.user_kernel) reset_output();
  check(cudaStreamSynchronize(buffers_.stream()));
  run();
  check(cudaStreamSynchronize(call_.stream));
  check(cudaDeviceSynchronize());
}

void Fixture::restore_input() {
  load(contents_);
  move_to_partition();
}

void Fixture::arm() {
  restore_input();
  reset_output();
}

void Fixture::reset_output() {
  const std::size_t bytes =
      std::max(planned_.problem.results * size_of(result_type()), Buffers::kMinOutputBytes);
  check(cudaMemsetAsync(call_.output, plan_.user_kernel ? 0 : kPoisonByte, bytes, call_.stream));
  if (plan_.set_output) plan_.set_output(call_);
}

void Fixture::run() {
  started_ = std::chrono::steady_clock::now();
  plan_.run(call_);
  check(cudaGetLastError());
  if (plan_.destroys_input) buffers_.forget_input();
}

Finding Fixture::verdict(std::size_t more_additions) {
  check(cudaStreamSynchronize(call_.stream));
  check(cudaDeviceSynchronize());
  shortest_call_ = std::min<decltype(shortest_call_)>(shortest_call_,
                                                      std::chrono::steady_clock::now() - started_);
  Call judged = call_;
  judged.stream = buffers_.stream();  // which the default stream's copies wait for
  if (plan_.verify) return plan_.verify(judged);
  if (plan_.deliver) plan_.deliver(judged);
  result_bits_ = read_back<std::uint64_t>(call_.output);

  const Problem& problem = planned_.problem;
  const std::size_t threads =
      launches_.count > 0 ? std::size_t{launches_.grid} * launches_.block : kThreadsIfUnknown;
  Tolerance tolerance;
  tolerance.exact = problem.op != Op::sum || sums_exactly(contents_.pattern);
  tolerance.depth = summation_depth(problem.n, threads, plan_.serial_additions + more_additions);
  // A user's function may return a half, which then arrives in the wider output.
  const bool sums_halves = problem.op == Op::sum && size_of(problem.dtype) == 2;
  if (sums_halves && (plan_.user_kernel || result_type() == problem.dtype)) {
    tolerance.rounded_to = problem.dtype;
  }
  Finding finding = task_->judge(judged, result_type(), tolerance);
  if (!finding.ok()) finding.detail += " on " + described(contents_);
  return finding;
}

Finding Fixture::input_intact() {
  if (plan_.destroys_input) return {};
  const auto altered = first_altered(call_.input, contents_, buffers_.stream());
  if (!altered) return {};
  buffers_.forget_input();
  return {"wrong", kAltered + std::to_string(*altered) +
                       " of an input that it does not declare it destroys"};
}

}  // namespace lab
