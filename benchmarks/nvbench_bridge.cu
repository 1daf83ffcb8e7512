// Lets nvbench.py launch a kernel module, so that both harnesses time the same machine code.
#include "harness/driver/registry.hpp"

namespace {

lab::Plan plan;
lab::Memory input, output, workspace;

}  // namespace

extern "C" void prepare(const char* module, std::size_t n) {
  lab::Problem problem;
  problem.n = n;
  if (n == 0) problem.block = 32;
  plan = lab::make_plan(module, problem);
  input = lab::allocate(n * sizeof(float));
  output = lab::allocate(sizeof(float));
  workspace = lab::allocate(plan.workspace_bytes);
  lab::check(cudaMemset(input.get(), 0x3c, n * sizeof(float)));
  lab::check(cudaMemset(workspace.get(), 0, plan.workspace_bytes));
  lab::check(cudaDeviceSynchronize());
}

extern "C" void launch(cudaStream_t stream) {
  plan.run({input.get(), output.get(), workspace.get(), stream});
}
