// The `accuracy` protocol: how far results are from the exact sum, and whether their bits repeat.
#pragma once

#include "harness/verify/fixture.hpp"

namespace lab {

// Draws one input for each of the case's repetitions. The seeds are the same for every kernel.
void measure_accuracy(Fixture& fixture, Outcome& outcome);

}  // namespace lab
