find_package(GTest QUIET)
if(NOT GTest_FOUND)
  include(FetchContent)
  set(INSTALL_GTEST OFF)
  FetchContent_Declare(googletest
    GIT_REPOSITORY https://github.com/google/googletest.git GIT_TAG v1.15.2 GIT_SHALLOW ON)
  FetchContent_MakeAvailable(googletest)
endif()

add_custom_target(cpp_tests)
file(GLOB sources CONFIGURE_DEPENDS *_test.cpp *_test.cu)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(${name} "${source}")
  target_link_libraries(${name} PRIVATE lab_harness ReductionLab::reduce GTest::gtest_main)
  target_compile_definitions(${name} PRIVATE MODULE_FOLDER="${PROJECT_BINARY_DIR}/modules")
  add_dependencies(cpp_tests ${name})
endforeach()

add_library(older_card OBJECT older_card.cu)
target_link_libraries(older_card PRIVATE ReductionLab::reduce)
set_target_properties(older_card PROPERTIES CUDA_ARCHITECTURES 75-virtual)
target_link_libraries(flags_test PRIVATE older_card)
target_compile_options(flags_test PRIVATE --use_fast_math)
target_compile_definitions(flags_test PRIVATE __CUDA_NO_HALF_OPERATORS__ __CUDA_NO_HALF_CONVERSIONS__
  __CUDA_NO_BFLOAT16_CONVERSIONS__ __CUDA_NO_HALF2_OPERATORS__)

# The tests build these themselves. This target gives clang-tidy their include folders.
add_library(cpu_executor OBJECT EXCLUDE_FROM_ALL
  "${PROJECT_SOURCE_DIR}/experiments/cpu/executor.cpp" ../cpu/any_kernel.cpp)
target_include_directories(cpu_executor SYSTEM PRIVATE "${PROJECT_SOURCE_DIR}/experiments/cpu")
target_include_directories(cpu_executor PRIVATE "${PROJECT_SOURCE_DIR}/experiments")
