// Loading kernel modules. Each keeps its symbols to itself, so one process can hold the same
// kernel compiled with different flags, or two versions of CUB.
#pragma once

#include <dlfcn.h>

#include "harness/kernel.hpp"

namespace lab {

// Modules stay loaded: plans and the CUDA runtime both point into them.
template <typename Function>
Function exported(const std::string& module_path, const char* name) {
  void* module = dlopen(module_path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (module == nullptr) throw std::runtime_error(dlerror());
  void* function = dlsym(module, name);
  if (function == nullptr) throw std::runtime_error("its file has no REDUCTION_LAB_KERNEL line");
  return reinterpret_cast<Function>(function);
}

inline Plan make_plan(const std::string& module_path, const Problem& problem) {
  const auto planner = exported<Planner>(module_path, "reduction_lab_plan");
  Plan plan;
  planner(problem, plan);
  require(plan.task == problem.task, "it is not written for this task");
  return plan;
}

}  // namespace lab
