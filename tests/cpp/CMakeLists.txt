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
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endforeach()
# These load the kernels, which `./reproduce build` compiles into its own build folder.
set_tests_properties(kernels_test tasks_test PROPERTIES REQUIRED_FILES "${PROJECT_BINARY_DIR}/modules")

add_library(older_card OBJECT older_card.cu)
target_link_libraries(older_card PRIVATE ReductionLab::reduce)
set_target_properties(older_card PROPERTIES CUDA_ARCHITECTURES 75-virtual)
target_link_libraries(flags_test PRIVATE older_card)
target_compile_options(flags_test PRIVATE --use_fast_math)
target_compile_definitions(flags_test PRIVATE __CUDA_NO_HALF_OPERATORS__ __CUDA_NO_HALF_CONVERSIONS__
  __CUDA_NO_BFLOAT16_CONVERSIONS__ __CUDA_NO_HALF2_OPERATORS__)
