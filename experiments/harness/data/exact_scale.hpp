// Floats whose sum has no rounding error, whatever the order of the additions.
//
// Every element is a whole number of units, and a unit is a power of two. The elements are as large
// as they can be while every partial sum still fits the accumulator's digits. Then a right kernel
// gives the reference bit for bit, and one that drops, repeats or rounds an element does not.
#pragma once

#include <algorithm>
#include <cmath>

#include "harness/data/inputs.hpp"

namespace lab {

struct ExactScale {
  int bits = 0;  // an element has from 1 to 2^bits units
  double unit = 1;
  std::uint64_t one_in = 1;  // one element in so many is not zero
  double changed = 1;        // a changed element is a multiple of this
};

inline ExactScale exact_scale(const Contents& contents) {
  const Dtype dtype = contents.dtype;
  const int sum_digits = dtype == Dtype::f64 ? 53 : 24;
  const int element_digits = dtype == Dtype::f16 ? 11 : dtype == Dtype::bf16 ? 8 : sum_digits;
  const int factors = contents.first_array < contents.n ? 2 : 1;
  const double term_bits = std::log2(static_cast<double>(std::max<std::size_t>(contents.terms, 1)));

  // With one sign, the total is the largest partial sum. With random signs, a partial sum grows as
  // the square root of its terms, and three spare bits leave room for 14 standard deviations.
  const bool one_sign =
      contents.pattern == Pattern::positive || contents.pattern == Pattern::negative;
  const int room =
      sum_digits - static_cast<int>(std::ceil(one_sign ? term_bits : term_bits / 2 + 3));

  ExactScale scale;
  scale.bits = std::clamp(room / factors, 0, element_digits);
  if (room < 0) scale.one_in = std::uint64_t{2} << -room;

  int exponent = -scale.bits;
  if (dtype == Dtype::f16) {
    // The ordinary unit lets the total fit a half too.
    exponent = factors == 2 ? -5 : -9;
    if (contents.pattern == Pattern::huge) exponent = 4;
    if (contents.pattern == Pattern::tiny) exponent = -14;
  } else if (contents.pattern == Pattern::huge || contents.pattern == Pattern::tiny) {
    const int distance = (dtype == Dtype::f64 ? 800 : 70) / factors;
    exponent = contents.pattern == Pattern::huge ? distance : -distance;
  }
  scale.unit = std::ldexp(1.0, exponent);
  // Large enough to show in a total that is rounded to 16 bits. All of them take a tenth of the
  // room.
  scale.changed = std::ldexp(scale.unit, sum_digits - 9 - (factors - 1) * scale.bits);
  return scale;
}

}  // namespace lab
