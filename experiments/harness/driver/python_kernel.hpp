// Kernels in Python. For them the driver is a library inside host.py's process, and calls back.
#pragma once

#include "harness/driver/cases.hpp"

namespace lab {

// Takes a request and gives a reply, both JSON. The reply is good until the next request.
using Host = const char* (*)(const char*);

void set_host(Host host);

Plan plan_in_python(const std::string& path, const Problem& problem, const Binding& binding);

}  // namespace lab

// The whole driver. `host` is null where no kernel is in Python.
extern "C" int reduction_lab_main(int count, char** words, lab::Host host);
