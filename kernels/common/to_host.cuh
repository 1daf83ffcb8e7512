// With the parameter `to_host`, a call also copies its result to the host and waits for it.
#pragma once

#include <memory>

#include "harness/kernel.hpp"

namespace lab {

inline Plan with_copy_to_host(const Problem& problem, Plan plan) {
  if (problem.parameter("to_host", 0) == 0) return plan;
  const std::size_t bytes = size_of(plan.result.value_or(problem.dtype));
  const auto result = std::make_shared<std::uint64_t>();
  plan.run = [=, run = plan.run](const Call& call) {
    run(call);
    check(cudaMemcpyAsync(result.get(), call.output, bytes, cudaMemcpyDeviceToHost, call.stream));
    check(cudaStreamSynchronize(call.stream));
  };
  plan.synchronises = true;
  return plan;
}

}  // namespace lab
