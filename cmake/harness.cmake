# The driver, and the settings that it shares with the kernel modules.
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES)
  set(CMAKE_CUDA_ARCHITECTURES native)
endif()
# The driver and the modules must share one CUDA runtime, and nothing else.
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
enable_language(CXX CUDA)
find_package(CUDAToolkit REQUIRED)
find_package(Threads REQUIRED)

find_package(benchmark 1.7.1 QUIET)
if(NOT benchmark_FOUND)
  include(FetchContent)
  set(BENCHMARK_ENABLE_TESTING OFF)
  set(BENCHMARK_ENABLE_INSTALL OFF)
  set(BENCHMARK_ENABLE_WERROR OFF)
  FetchContent_Declare(benchmark
    GIT_REPOSITORY https://github.com/google/benchmark.git GIT_TAG v1.9.4 GIT_SHALLOW ON)
  FetchContent_MakeAvailable(benchmark)
endif()

add_library(lab_settings INTERFACE)
target_include_directories(lab_settings INTERFACE "${PROJECT_SOURCE_DIR}/experiments")
target_link_libraries(lab_settings INTERFACE CUDA::cudart)
target_compile_options(lab_settings INTERFACE
  $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra>
  $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo -Wno-deprecated-gpu-targets>)
if(REDUCTION_LAB_STRICT)
  target_compile_options(lab_settings INTERFACE
    $<$<COMPILE_LANGUAGE:CXX>:-Werror> $<$<COMPILE_LANGUAGE:CUDA>:-Werror=all-warnings>)
endif()

set(harness "${PROJECT_SOURCE_DIR}/experiments/harness")
file(GLOB harness_sources CONFIGURE_DEPENDS "${harness}/*.cpp" "${harness}/*.cu")
list(REMOVE_ITEM harness_sources "${harness}/main.cpp")
add_library(lab_harness STATIC ${harness_sources})
target_link_libraries(lab_harness PUBLIC
  lab_settings benchmark::benchmark Threads::Threads ${CMAKE_DL_LIBS})

add_executable(driver "${harness}/main.cpp")
target_link_libraries(driver PRIVATE lab_harness)
