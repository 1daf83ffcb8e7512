// Plans for users' functions, in CUDA or in Python, which were written for no harness.
#pragma once

#include "harness/driver/cases.hpp"

namespace lab {

// All that the two languages share. It leaves `run` unset.
Plan user_plan(const Problem& problem, const Binding& binding);

// For a module that was built with solve.cuh.
Plan plan_entry(const std::string& module_path, const Problem& problem, const Binding& binding);

}  // namespace lab
