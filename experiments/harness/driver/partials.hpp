// The host code that a bare kernel lacks: starting its output, and combining its partial results.
#pragma once

#include "harness/kernel.hpp"

namespace lab {

inline constexpr std::size_t kCombiningBytes = 4096;

void fill_with_identity(void* array, std::size_t count, Dtype dtype, Op op, cudaStream_t stream);

// In one launch, or two for many. It uses the first kCombiningBytes of the call's workspace.
void combine_partials(const void* partials, std::size_t count, Dtype dtype, Op op,
                      const Call& call);

}  // namespace lab
