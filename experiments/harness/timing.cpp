#include "harness/timing.hpp"

#include <chrono>

#include "harness/hold.hpp"

namespace lab {
namespace {

constexpr unsigned kShortestHoldUs = 50;
constexpr unsigned kLongestHoldUs = 200000;
constexpr int kSampleCalls = 100;

}  // namespace

double Stopwatch::measure(Trial& trial) {
  // An untimed call first, so that a sample does not depend on which case ran before it, and
  // the timed call meets the workspace as a previous call left it.
  trial.begin();
  trial.run();
  return trial.planned().protocol == Protocol::sample ? with_host_clock(trial) : with_events(trial);
}

double Stopwatch::with_events(Trial& trial) {
  cudaStream_t stream = trial.call().stream;
  for (unsigned hold_us = kShortestHoldUs; hold_us <= kLongestHoldUs; hold_us *= 2) {
    trial.arm();
    if (trial.planned().protocol == Protocol::cold) {
      if (trial.planned().evict_by_writing) {
        eviction_.by_writing(stream);
      } else {
        eviction_.by_reading(stream);
      }
    }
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
  throw std::runtime_error("the call waits for the GPU, so only the 'sample' protocol can time it");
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
