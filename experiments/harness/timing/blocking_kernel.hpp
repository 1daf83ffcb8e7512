// Keeping a stream busy while the host enqueues the work behind it.
#pragma once

#include "harness/cuda.hpp"

namespace lab {

inline constexpr const char* kBlockingKernel = "reduction_lab_blocking";

void block_stream(cudaStream_t stream, unsigned microseconds);

}  // namespace lab
