"""The release's number, which the library's header holds."""

import re

from reduction_lab.core import locations

HEADER = locations.PROJECT / "kernels/include/reduction_lab/version.hpp"
VERSION = ".".join(re.findall(r"#define REDUCTION_LAB_VERSION_\w+ (\d+)", HEADER.read_text()))
