// Keeping a stream busy while the host enqueues the work behind it.
#pragma once

#include "harness/cuda.hpp"

namespace lab {

inline constexpr const char* kHoldKernel = "reduction_lab_hold";

void hold_stream(cudaStream_t stream, unsigned microseconds);

}  // namespace lab
