# The driver. Each kernel module is one call of nvcc, which the workflow makes.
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
# This is for the host's code, which mostly waits for the GPU. It compiles far sooner than -O3.
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -DNDEBUG")
set(CMAKE_CUDA_FLAGS_RELEASE "-O1 -DNDEBUG")
find_package(CUDAToolkit REQUIRED)
find_package(Threads REQUIRED)

find_package(benchmark 1.7.1 QUIET)
if(NOT benchmark_FOUND)
  include(FetchContent)
  set(CMAKE_POSITION_INDEPENDENT_CODE ON)
  set(BENCHMARK_ENABLE_TESTING OFF)
  set(BENCHMARK_ENABLE_INSTALL OFF)
  set(BENCHMARK_ENABLE_WERROR OFF)
  FetchContent_Declare(benchmark
    GIT_REPOSITORY https://github.com/google/benchmark.git GIT_TAG v1.9.4 GIT_SHALLOW ON)
  FetchContent_MakeAvailable(benchmark)
endif()

find_path(JSON_INCLUDE nlohmann/json.hpp REQUIRED)

set(harness "${PROJECT_SOURCE_DIR}/experiments/harness")
file(GLOB_RECURSE on_host CONFIGURE_DEPENDS "${harness}/*.cpp")
file(GLOB_RECURSE on_device CONFIGURE_DEPENDS "${harness}/*.cu")
set(with_json "${harness}/driver/cases.cpp" "${harness}/driver/python_kernel.cpp")
list(REMOVE_ITEM on_host "${harness}/driver/main.cpp" ${with_json})

# Objects and no archive, from which the linker would leave out the tasks: nothing names them.
add_library(lab_harness OBJECT)
# Headers take most of the compiler's time, so files that share theirs are compiled as one.
foreach(unit IN ITEMS on_device.cu with_json.cpp on_host.cpp)
  cmake_path(GET unit STEM parts)
  list(TRANSFORM ${parts} REPLACE ".+" "#include \"\\0\"\n" OUTPUT_VARIABLE lines)
  string(JOIN "" lines ${lines})
  # With this name, clang's analyser looks into the included files.
  set(file "${PROJECT_BINARY_DIR}/UnifiedSource_${unit}")
  file(CONFIGURE OUTPUT "${file}" CONTENT "@lines@" @ONLY)
  target_sources(lab_harness PRIVATE "${file}")
endforeach()
set_target_properties(lab_harness PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_include_directories(lab_harness PUBLIC "${PROJECT_SOURCE_DIR}/experiments")
target_include_directories(lab_harness SYSTEM PRIVATE "${JSON_INCLUDE}")
target_compile_options(lab_harness PUBLIC
  $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra>
  $<$<COMPILE_LANGUAGE:CUDA>:-lineinfo -Wno-deprecated-gpu-targets>)
target_link_libraries(lab_harness PUBLIC
  CUDA::cudart benchmark::benchmark Threads::Threads ${CMAKE_DL_LIBS})

# Only this toolkit's CUPTI fits its headers. Without one, `traced` cases are skipped.
set(cupti_roots "${CUDAToolkit_BIN_DIR}/.." "${CUDAToolkit_BIN_DIR}/../extras/CUPTI")
find_path(cupti_include cupti.h NO_DEFAULT_PATH NO_CACHE
  HINTS ${CUDAToolkit_INCLUDE_DIRS} ${cupti_roots} PATH_SUFFIXES include)
find_library(cupti_library NAMES cupti "libcupti.so.${CUDAToolkit_VERSION_MAJOR}"
  NO_DEFAULT_PATH NO_CACHE HINTS "${CUDAToolkit_LIBRARY_DIR}" ${cupti_roots} PATH_SUFFIXES lib64 lib)
if(cupti_include AND cupti_library)
  target_compile_definitions(lab_harness PRIVATE REDUCTION_LAB_CUPTI)
  target_include_directories(lab_harness SYSTEM PRIVATE "${cupti_include}")
  target_link_libraries(lab_harness PUBLIC "${cupti_library}")
endif()

add_executable(driver "${harness}/driver/main.cpp")
target_link_libraries(driver PRIVATE lab_harness)

# The same for host.py to load.
add_library(hosted_driver MODULE EXCLUDE_FROM_ALL)
set_target_properties(hosted_driver PROPERTIES PREFIX "" LINKER_LANGUAGE CXX)
target_link_libraries(hosted_driver PRIVATE lab_harness)
