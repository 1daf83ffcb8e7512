// The checks that come before any timing. They catch a wrong result, and the ways in which a
// kernel can be right for too little work: see "Checks" in docs/method.md.
#pragma once

#include "harness/verify/fixture.hpp"

namespace lab {

// If all is well, the fixture is left with the result of the case's own input.
Finding check_thoroughly(Fixture& fixture);

// The same, one input at a time.
std::size_t check_steps(const Fixture& fixture);
Finding check_step(Fixture& fixture, std::size_t step);

// Only that every element counts once. This is quick enough for hundreds of sizes.
Finding check_coverage(Fixture& fixture);

}  // namespace lab
