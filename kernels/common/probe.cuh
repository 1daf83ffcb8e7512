// The deadlock matrix: small kernels that misuse a barrier and report what came of it.
//
// A hardware barrier cannot time out. So in every probe that is launched, each thread that a
// barrier awaits reaches it, or exits by a deadline and reports a deadlock.
#pragma once

#include "common/trees.cuh"
#include "harness/deadline.cuh"

namespace lab {

constexpr unsigned kProbeThreads = 128;
constexpr std::uint64_t kPatienceNs = 100'000'000;

struct Report {
  unsigned right;
  unsigned gave_up;
};

// Each thread writes a word, passes `barrier`, and reads its partner's. The higher of the two
// dawdles first, so a barrier that did not wait gives a wrong result.
template <typename Barrier>
__device__ void exchange(Report* report, unsigned partner, Barrier barrier) {
  __shared__ volatile unsigned words[kProbeThreads];
  if (threadIdx.x > partner) {
    for (const Deadline late(100'000); !late.passed();) {
    }
  }
  words[threadIdx.x] = ~threadIdx.x;
  barrier();
  if (words[partner] == ~partner) atomicAdd(&report->right, 1);
}

template <typename Condition>
__device__ void wait_until(Report* report, Condition condition) {
  for (const Deadline deadline(kPatienceNs); !condition();) {
    if (deadline.passed()) {
      atomicExch(&report->gave_up, 1);
      return;
    }
  }
}

enum class Defined { yes, no };

// `expected` threads must report a right value. `promise` is what CUDA says of the pattern.
inline Plan plan_probe(const Problem& problem, void (*probe)(Report*), unsigned expected,
                       Defined defined, const std::string& promise, unsigned grid = 1) {
  require(problem.block.value_or(kProbeThreads) == kProbeThreads,
          "the only block size allowed is 128");
  require_architecture(70);  // before Volta, a lane that waits can hold up its whole warp
  Plan made;
  made.undefined = defined == Defined::no;
  made.note = promise;
  made.workspace_bytes = sizeof(Report);
  made.run = [=](const Call& call) {
    check(cudaMemsetAsync(call.workspace, 0, sizeof(Report), call.stream));
    probe<<<grid, kProbeThreads, 0, call.stream>>>(static_cast<Report*>(call.workspace));
  };
  made.verify = [=](const Call& call) {
    const auto report = read_back<Report>(call.workspace);
    if (report.gave_up) return Finding{"deadlock", "waiting threads gave up at their deadline"};
    if (report.right == expected) return Finding{};
    return Finding{"wrong", "expected " + std::to_string(expected) + " right values, got " +
                                std::to_string(report.right)};
  };
  return made;
}

}  // namespace lab
