cmake_minimum_required(VERSION 3.24)
file(STRINGS kernels/include/reduction_lab/version.hpp version REGEX "^#define .*VERSION_[A-Z]+ [0-9]+$")
list(TRANSFORM version REPLACE ".* " "")
list(JOIN version . version)
project(ReductionLab VERSION ${version} LANGUAGES NONE)

option(REDUCTION_LAB_BENCHMARKS "Build the benchmarks' driver" ${PROJECT_IS_TOP_LEVEL})
option(REDUCTION_LAB_TESTS "Build the C++ tests too" OFF)

include(cmake/library.cmake)

if(REDUCTION_LAB_BENCHMARKS)
  include(cmake/harness.cmake)
  if(REDUCTION_LAB_TESTS)
    enable_testing()
    add_subdirectory(tests/cpp)
  endif()
endif()
