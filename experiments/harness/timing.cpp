#include "harness/timing.hpp"

#include <algorithm>
#include <chrono>

#include "harness/hold.hpp"
#include "harness/trace.hpp"

namespace lab {
namespace {

constexpr unsigned kShortestHoldUs = 50;
constexpr unsigned kLongestHoldUs = 200000;
constexpr unsigned kTracedHoldUs = 1000;    // a launch from Python takes tens of microseconds
constexpr std::uint64_t kOverlapNs = 2000;  // two streams' stamps need not agree exactly
constexpr int kSampleCalls = 100;

Launches launches_among(const std::vector<Activity>& activities) {
  Launches longest;
  std::size_t count = 0;
  std::uint64_t most = 0;
  for (const Activity& activity : activities) {
    if (activity.kernel.count == 0) continue;
    if (activity.end - activity.start >= most) {
      most = activity.end - activity.start;
      longest = activity.kernel;
      longest.main = count;
    }
    ++count;
  }
  longest.count = count;
  return longest;
}

}  // namespace

double Stopwatch::measure(Trial& trial) {
  eviction_.end_persistence(trial.call().stream);
  const int change = trial.plan().verify ? 0 : 1 + samples_++ % kChanges;
  trial.begin(trial.own_contents().with_change(change));
  // An untimed call first, so that a sample does not depend on which case ran before it, and
  // the timed call meets the workspace as a previous call left it.
  trial.run_on_other_values();
  if (trial.planned().by_events()) return with_events(trial);
  return trial.planned().protocol == Protocol::traced ? with_trace(trial) : with_host_clock(trial);
}

void Stopwatch::evict(const Trial& trial) const {
  cudaStream_t stream = trial.call().stream;
  check(cudaStreamSynchronize(stream));
  eviction_.end_persistence(stream);
  if (trial.planned().evict_by_writing) {
    eviction_.by_writing(stream);
  } else {
    eviction_.by_reading(stream);
  }
}

double Stopwatch::with_trace(Trial& trial) {
  const auto is_hold = [](const Activity& activity) {
    return activity.kernel.entry.find(kHoldKernel) != std::string::npos;
  };
  std::vector<Activity> work;
  for (const bool held : {true, false}) {
    trial.arm();
    evict(trial);
    work = trace([&] {
      if (held) hold_stream(trial.call().stream, kTracedHoldUs);
      trial.run();
    });
    const auto hold = std::find_if(work.begin(), work.end(), is_hold);
    if (hold == work.end()) break;
    const std::uint64_t released = hold->end;
    work.erase(hold);
    // If some of the work did not wait for the hold, the wait of the rest would be in the time.
    if (work.empty() || work.front().start + kOverlapNs >= released) break;
  }
  if (work.empty()) throw std::runtime_error("it did no work on the device");
  traced_ = launches_among(work);
  std::uint64_t end = 0;
  for (const Activity& activity : work) end = std::max(end, activity.end);
  return static_cast<double>(end - work.front().start) / 1e9;
}

double Stopwatch::with_events(Trial& trial) {
  cudaStream_t stream = trial.call().stream;
  for (unsigned hold_us = kShortestHoldUs; hold_us <= kLongestHoldUs; hold_us *= 2) {
    trial.arm();
    if (trial.planned().protocol == Protocol::cold) evict(trial);
    hold_stream(stream, hold_us);
    check(cudaEventRecord(start_.get(), stream));
    trial.run();
    check(cudaEventRecord(stop_.get(), stream));
    // If the clock has already started, the host's delay is in the time. Hold for longer.
    const bool held = cudaEventQuery(start_.get()) == cudaErrorNotReady;
    if (held) static_cast<void>(cudaGetLastError());  // "not ready" is no error
    check(cudaEventSynchronize(stop_.get()));
    if (held) {
      float milliseconds = 0;
      check(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()));
      return milliseconds / 1e3;
    }
  }
  throw std::runtime_error("the call waits for the GPU, so only 'traced' and 'sample' can time it");
}

double Stopwatch::with_host_clock(Trial& trial) {
  std::chrono::duration<double> total{};
  for (int call = 1; call <= kSampleCalls; ++call) {
    if (call == kSampleCalls) trial.arm();
    trial.restore_input();
    check(cudaDeviceSynchronize());
    const auto start = std::chrono::steady_clock::now();
    trial.run();
    check(cudaDeviceSynchronize());
    total += std::chrono::steady_clock::now() - start;
  }
  return total.count() / kSampleCalls;
}

}  // namespace lab
