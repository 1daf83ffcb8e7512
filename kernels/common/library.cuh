// What the kernels that take every operation and element type have in common.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <type_traits>

#include "harness/register.cuh"

namespace lab {

// All of them are held to the same widened sums.
template <typename T>
using WideSum =
    std::conditional_t<std::is_integral_v<T>,
                       std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>,
                       std::conditional_t<std::is_same_v<T, double>, double, float>>;

template <typename T>
Plan library_plan(const Problem& problem) {
  require(!problem.block && !problem.grid && !problem.fill,
          "it chooses its own block sizes and grids");
  Plan made;
  if (problem.op == Op::sum && std::is_integral_v<T>) {
    made.result = std::is_signed_v<T> ? Dtype::i64 : Dtype::u64;
  } else if (problem.op == Op::sum && sizeof(T) == 2) {
    made.result = Dtype::f32;
  }
  return made;
}

}  // namespace lab
