// A kernel's file ends in REDUCTION_LAB_KERNEL(plan, Types), where `plan<T>` makes a Plan from a
// Problem. Each file becomes a module of its own, known by the file's name.
#pragma once

#include "harness/dispatch.cuh"
#include "harness/kernel.hpp"

#define REDUCTION_LAB_KERNEL(planner, types)                                 \
  extern "C" __attribute__((visibility("default"))) void reduction_lab_plan( \
      const ::lab::Problem& problem, ::lab::Plan& made) {                    \
    const bool known = types::dispatch(problem.dtype, [&](auto element) {    \
      made = planner<typename decltype(element)::type>(problem);             \
    });                                                                      \
    ::lab::require(known, "the element types allowed are" + types::names()); \
  }
