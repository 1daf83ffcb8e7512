// The right answer, worked out in a way that partials nothing with the kernels under test.
#pragma once

#include "harness/cuda.hpp"
#include "harness/types.hpp"

namespace lab {

struct Reference {
  std::uint64_t integer = 0;  // exact modulo 2^64
  long double real = 0;       // good to the last bits of a long double
  long double magnitude = 0;  // the sum of the absolute values
};

// The value of the low bytes of `bits`, read as `dtype`.
long double decode(Dtype dtype, std::uint64_t bits);

// To the nearest half or bfloat16.
long double round_to(Dtype dtype, long double value);

// With `factors`, each element is multiplied by its own first.
Reference compute_reference(const void* input, Op op, Dtype dtype, std::size_t n,
                            cudaStream_t stream, const void* factors = nullptr);

}  // namespace lab
