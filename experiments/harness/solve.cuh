// A kernel as exercise sites have it: a function `solve` of device pointers and sizes.
// Its file starts by including this, and ends in REDUCTION_LAB_SOLVE(solve).
#pragma once

#include <limits>
#include <utility>
#include <vector>

#include "harness/dispatch.cuh"
#include "harness/foreign.hpp"

namespace lab {

struct SolveParameter {
  bool pointer;
  bool constant;
  std::optional<Dtype> dtype;  // its own, or of what it points to
};

template <typename T>
SolveParameter solve_parameter() {
  using Bare = std::remove_cv_t<std::remove_pointer_t<T>>;
  SolveParameter made{std::is_pointer_v<T>, std::is_const_v<std::remove_pointer_t<T>>, {}};
  if constexpr (std::is_integral_v<Bare>) {
    constexpr bool sign = std::is_signed_v<Bare>;
    if (sizeof(Bare) == 1) made.dtype = sign ? Dtype::i8 : Dtype::u8;
    if (sizeof(Bare) == 4) made.dtype = sign ? Dtype::i32 : Dtype::u32;
    if (sizeof(Bare) == 8) made.dtype = sign ? Dtype::i64 : Dtype::u64;
  }
  if (std::is_same_v<Bare, __half>) made.dtype = Dtype::f16;
  if (std::is_same_v<Bare, __nv_bfloat16>) made.dtype = Dtype::bf16;
  if (std::is_same_v<Bare, float>) made.dtype = Dtype::f32;
  if (std::is_same_v<Bare, double>) made.dtype = Dtype::f64;
  return made;
}

inline std::vector<std::string> solve_roles(const std::string& task) {
  if (task == "arg") return {"input", "output", "index", "N"};
  if (task == "dot") return {"input", "second", "output", "N"};
  if (task == "rows") return {"input", "output", "rows", "length"};
  if (task == "segments") return {"input", "offsets", "output", "N", "segments"};
  return {"input", "output", "N"};
}

inline std::uintptr_t solve_argument(const std::string& role, const Problem& problem,
                                     const Call& call) {
  if (role == "N") return problem.n;
  if (role == "length") return problem.length;
  if (role == "rows" || role == "segments") return problem.results;
  const void* pointer = role == "input"     ? call.input
                        : role == "second"  ? call.second
                        : role == "offsets" ? static_cast<const void*>(call.offsets)
                        : role == "index"   ? static_cast<const void*>(call.index)
                                            : call.output;
  return reinterpret_cast<std::uintptr_t>(pointer);
}

// All of the plan but `run`. It refuses a signature that does not fit the problem.
inline Plan plan_for_signature(const Problem& problem, const std::vector<SolveParameter>& given) {
  const std::vector<std::string> roles = solve_roles(problem.task);
  std::string wanted;
  for (const std::string& role : roles) wanted += (wanted.empty() ? "" : ", ") + role;
  wanted = "this task calls solve(" + wanted + ")";
  require(given.size() == roles.size(),
          wanted + ", and the file's takes " + std::to_string(given.size()) + " arguments");
  Plan made = foreign_plan(problem);
  for (std::size_t place = 0; place < roles.size(); ++place) {
    const auto& [pointer, constant, dtype] = given[place];
    const std::string& role = roles[place];
    const bool size = role == "N" || role == "length" || role == "rows" || role == "segments";
    const bool whole = dtype && !is_float(*dtype) && size_of(*dtype) >= 4;
    require(dtype && pointer != size && (whole || (!size && role != "index")),
            wanted + ", and the type of its " + role + " does not fit");
    if (size) {
      require(size_of(*dtype) == 8 ||
                  solve_argument(role, problem, {}) <= std::numeric_limits<int>::max(),
              "its " + role + " has 32 bits, which is too few");
    } else if (role == "output") {
      const Dtype plain = plain_result(problem);
      require(dtype == plain || (problem.op == Op::sum && whole && !is_float(plain)),
              "its output should be " + name_of(plain) + ", and is " + name_of(*dtype));
      made.result = dtype;
    } else if (role == "offsets") {
      require(whole && size_of(*dtype) == 4, "its offsets should be int");
    } else if (role != "index") {
      require(dtype == problem.dtype, "its input is " + name_of(*dtype) +
                                          ", and the case's dtype is " + name_of(problem.dtype));
      made.destroys_input = made.destroys_input || !constant;
    }
  }
  return made;
}

template <typename T>
T as_parameter(std::uintptr_t value) {
  if constexpr (std::is_pointer_v<T>) {
    return reinterpret_cast<T>(value);
  } else {
    return static_cast<T>(value);
  }
}

template <typename Result, typename... Parameters, std::size_t... Places>
void call_solve(Result (*solve)(Parameters...), const std::vector<std::uintptr_t>& values,
                std::index_sequence<Places...>) {
  solve(as_parameter<Parameters>(values[Places])...);
}

template <typename Result, typename... Parameters>
Plan plan_solve(const Problem& problem, Result (*solve)(Parameters...)) {
  Plan made = plan_for_signature(problem, {solve_parameter<Parameters>()...});
  made.run = [=, roles = solve_roles(problem.task)](const Call& call) {
    std::vector<std::uintptr_t> values;
    for (const std::string& role : roles) values.push_back(solve_argument(role, problem, call));
    call_solve(solve, values, std::index_sequence_for<Parameters...>{});
  };
  return made;
}

}  // namespace lab

#define REDUCTION_LAB_SOLVE(function)                                        \
  extern "C" __attribute__((visibility("default"))) void reduction_lab_plan( \
      const ::lab::Problem& lab_problem, ::lab::Plan& lab_plan) {            \
    lab_plan = ::lab::plan_solve(lab_problem, function);                     \
  }
