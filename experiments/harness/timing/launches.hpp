// What a call really launches, read from a captured graph, so no kernel has to declare it.
#pragma once

#include "harness/driver/cases.hpp"

namespace lab {

Launches describe_launches(const Plan& plan, const Call& call);

}  // namespace lab
