cmake_minimum_required(VERSION 3.24)
if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
  set(choose_architectures ON)
endif()
project(ReductionLabOps LANGUAGES CXX CUDA)

# The cards of this machine. With none, PTX that the driver compiles for any card from sm_75 on.
if(choose_architectures AND CMAKE_CUDA_ARCHITECTURES_NATIVE MATCHES "^[0-9]")
  set(CMAKE_CUDA_ARCHITECTURES native)
elseif(choose_architectures)
  set(CMAKE_CUDA_ARCHITECTURES 75-virtual)
endif()
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

find_package(CUDAToolkit REQUIRED)
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

set_property(DIRECTORY PROPERTY CMAKE_CONFIGURE_DEPENDS
  reduction_lab_ops/_operations.py native/write_sources.py)
execute_process(COMMAND "${Python_EXECUTABLE}" native/write_sources.py "${PROJECT_BINARY_DIR}"
  WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}" OUTPUT_VARIABLE kernels COMMAND_ERROR_IS_FATAL ANY)
include_directories(include native)
add_library(kernels OBJECT ${kernels} native/offsets.cu)
nanobind_add_module(_native NOMINSIZE native/module.cpp)
target_link_libraries(_native PRIVATE kernels CUDA::cudart_static)

install(TARGETS _native LIBRARY DESTINATION reduction_lab_ops)
