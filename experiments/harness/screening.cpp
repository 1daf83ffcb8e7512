// A kernel from outside has been through none of our tests, so it meets small and ragged sizes.
#include "harness/guards.hpp"
#include "harness/modes.hpp"

namespace lab {
namespace {

// In elements, or in rows. They are few, since a Python kernel may be compiled for each.
constexpr std::array<std::size_t, 10> kSizes = {1,    2,    3,     33,      257,
                                                1000, 4099, 65537, 1048583, 16777217};
constexpr std::chrono::seconds kScanning(3);

}  // namespace

Finding screen(const Case& planned, const Job& job) {
  if (planned.problem.n == 0) return {};
  const std::size_t unit = std::max<std::size_t>(planned.problem.length, 1);
  const auto check_at = [&](std::size_t size) -> Finding {
    Case small = planned;
    small.problem.n = size * unit;
    const std::string where = "at n=" + std::to_string(small.problem.n);
    job.watchdog.enter(planned.name, {}, where);
    small.problem = make_task(small.problem)->problem();
    Outcome refused;
    const std::optional<Plan> plan = plan_or_skip(small, refused);
    if (!plan) return {};
    Buffers buffers = Capacity(small, *plan).buffers(Placement::guarded, job.seed);
    Trial trial(small, *plan, buffers, job.seed);
    Finding finding = check_thoroughly(trial);
    if (!finding.ok()) finding.detail = where + ": " + finding.detail;
    return finding;
  };

  const std::size_t own = planned.problem.n / unit;
  std::size_t right = 0;
  std::size_t wrong = 0;
  Finding finding;
  for (std::size_t step = 0; finding.ok(); ++step) {
    if (wrong == own) return {};
    right = wrong;
    wrong = step < kSizes.size() ? std::min(kSizes.at(step), own) : own;
    finding = check_at(wrong);
  }

  const auto narrow = [&](std::size_t size) {
    if (Finding smaller = check_at(size); smaller.ok()) {
      right = std::max(right, size);
    } else {
      finding = smaller;
      wrong = size;
    }
  };
  // Every size in turn for as long as that is quick, and then halving what is left.
  const auto deadline = std::chrono::steady_clock::now() + kScanning;
  for (std::size_t size = 1; size < wrong && std::chrono::steady_clock::now() < deadline; ++size) {
    narrow(size);
  }
  while (right + 1 < wrong) narrow((right + wrong) / 2);
  return finding;
}

}  // namespace lab
