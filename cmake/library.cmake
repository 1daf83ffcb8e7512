# The header-only library, which needs nothing else in this project.
include(CMakePackageConfigHelpers)

add_library(reduction_lab_reduce INTERFACE)
add_library(ReductionLab::reduce ALIAS reduction_lab_reduce)
set_target_properties(reduction_lab_reduce PROPERTIES EXPORT_NAME reduce)
target_compile_features(reduction_lab_reduce INTERFACE cuda_std_17)
target_include_directories(reduction_lab_reduce INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/kernels/include>" $<INSTALL_INTERFACE:include>)

set(version_file "${PROJECT_BINARY_DIR}/ReductionLabConfigVersion.cmake")
write_basic_package_version_file("${version_file}" COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
install(DIRECTORY kernels/include/ DESTINATION include)
install(TARGETS reduction_lab_reduce EXPORT ReductionLab)
install(EXPORT ReductionLab NAMESPACE ReductionLab:: FILE ReductionLabConfig.cmake
  DESTINATION share/cmake/ReductionLab)
install(FILES "${version_file}" DESTINATION share/cmake/ReductionLab)
