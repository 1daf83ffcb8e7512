// Loading kernel modules. Each keeps its symbols to itself, so one process can hold the same
// kernel compiled with different flags, or two versions of CUB.
#pragma once

#include <dlfcn.h>

#include "harness/kernel.hpp"

namespace lab {

// Modules stay loaded: plans and the CUDA runtime both point into them.
inline Plan make_plan(const std::string& module_path, const Problem& problem) {
  void* module = dlopen(module_path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (module == nullptr) throw std::runtime_error(dlerror());
  const auto planner = reinterpret_cast<Planner>(dlsym(module, "reduction_lab_plan"));
  if (planner == nullptr) throw std::runtime_error("its file has no REDUCTION_LAB_KERNEL line");
  Plan plan;
  planner(problem, plan);
  require(plan.task == problem.task, "it is not written for this task");
  return plan;
}

}  // namespace lab
