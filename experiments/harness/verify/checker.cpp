#include "harness/verify/checker.hpp"

#include <cmath>
#include <iomanip>
#include <sstream>

namespace lab {

std::size_t summation_depth(std::size_t n, std::size_t threads, std::size_t serial_additions) {
  const auto tree = static_cast<std::size_t>(std::ceil(std::log2(static_cast<double>(n) + 1)));
  return divide_up(n, threads) + tree + serial_additions;
}

Finding judge(Dtype result_type, std::uint64_t result_bits, const Reference& reference,
              std::size_t depth, std::optional<Dtype> rounded_to) {
  const long double result = decode(result_type, result_bits);
  // Decoding drops the high bytes, which is how a narrow integer sum wraps.
  const long double expected =
      is_float(result_type) ? reference.real : decode(result_type, reference.integer);
  if (result == expected || (std::isnan(result) && std::isnan(expected))) return {};

  std::string detail = "expected " + in_full(expected) + ", got " + in_full(result);
  if (is_float(result_type) && std::isfinite(expected)) {
    const long double rounding = std::ldexp(1.0L, result_type == Dtype::f64 ? -53 : -24);
    const long double tolerance = static_cast<long double>(depth) * rounding * reference.magnitude;
    if (std::fabs(result - expected) <= tolerance) return {};
    if (rounded_to && result == round_to(*rounded_to, result) &&
        round_to(*rounded_to, expected - tolerance) <= result &&
        result <= round_to(*rounded_to, expected + tolerance)) {
      return {};
    }
    if (depth > 0) detail += " (tolerance " + std::to_string(tolerance) + ")";
  }
  return {"wrong", detail};
}

std::string in_full(long double value) {
  std::ostringstream text;
  text << std::setprecision(value == std::floor(value) ? 20 : 17) << value;
  return text.str();
}

}  // namespace lab
