// What is assumed of a `solve` function, in CUDA or in Python.
#pragma once

#include <algorithm>

#include "harness/kernel.hpp"

namespace lab {

inline Plan foreign_plan(const Problem& problem) {
  require(!problem.block && !problem.grid && !problem.fill,
          "it chooses its own block sizes and grids");
  Plan made;
  made.task = problem.task;
  made.foreign = made.synchronises = true;
  made.serial_additions = std::min<std::size_t>(problem.n, 65536);  // atomics, for all we know
  return made;
}

// The element's type, but a sum of 8 or 16 bits is taken in 32.
inline Dtype plain_result(const Problem& problem) {
  if (problem.op != Op::sum || size_of(problem.dtype) > 2) return problem.dtype;
  return is_float(problem.dtype) ? Dtype::f32 : Dtype::i32;
}

}  // namespace lab
