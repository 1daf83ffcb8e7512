cmake_minimum_required(VERSION 3.24)
project(Example LANGUAGES CXX CUDA)

if(REDUCTION_LAB_GIT)
  include(FetchContent)
  FetchContent_Declare(ReductionLab GIT_REPOSITORY "${REDUCTION_LAB_GIT}" GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(ReductionLab)
else()
  find_package(ReductionLab 0.1 REQUIRED)
endif()

add_executable(sum sum.cu)
target_link_libraries(sum PRIVATE ReductionLab::reduce)
