// The release. The build files and the command line read its number from here.
#pragma once

#define REDUCTION_LAB_VERSION_MAJOR 0
#define REDUCTION_LAB_VERSION_MINOR 3
#define REDUCTION_LAB_VERSION_PATCH 0

// As one number for the preprocessor. Release 1.2.3 would be 10203.
#define REDUCTION_LAB_VERSION                                                \
  (REDUCTION_LAB_VERSION_MAJOR * 10000 + REDUCTION_LAB_VERSION_MINOR * 100 + \
   REDUCTION_LAB_VERSION_PATCH)
