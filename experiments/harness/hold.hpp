// Keeping a stream busy while the host enqueues the work behind it.
#pragma once

#include "harness/cuda.hpp"

namespace lab {

void hold_stream(cudaStream_t stream, unsigned microseconds);

}  // namespace lab
