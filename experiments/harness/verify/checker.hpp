// Deciding whether a result is right.
#pragma once

#include "harness/kernel.hpp"
#include "harness/verify/reference.hpp"

namespace lab {

// The longest chain of additions behind a result: a thread's own elements, a tree over the
// threads, and whatever the kernel adds serially after that.
std::size_t summation_depth(std::size_t n, std::size_t threads, std::size_t serial_additions);

// A float sum may be off by `depth` roundings of the sum of magnitudes, the worst case for any
// order of that depth. With a depth of 0, and for everything else, it must match exactly.
// With `rounded_to`, any such sum may also have been rounded to that type.
Finding judge(Dtype result_type, std::uint64_t result_bits, const Reference& reference,
              std::size_t depth, std::optional<Dtype> rounded_to = {});

// With every digit that tells two doubles, or two 64-bit integers, apart.
std::string in_full(long double value);

}  // namespace lab
