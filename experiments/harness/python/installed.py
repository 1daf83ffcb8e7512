"""Prints a text that changes when this Python or its PyTorch does, without importing PyTorch."""

import hashlib
import importlib.util
import os
import sys
from pathlib import Path

del sys.path[0]  # as host.py does
print(sys.executable, sys.version)
for name in ("torch", "triton"):
    spec, state = importlib.util.find_spec(name), hashlib.sha256()
    for top in (spec and spec.submodule_search_locations) or []:
        for folder, inner, files in os.walk(top):
            inner[:] = sorted({*inner} - {"__pycache__", "include"})
            for file in sorted(files):
                # Reading them would take seconds. Any write changes the inode's time.
                status = Path(folder, file).lstat()
                state.update(ascii([folder, file, status.st_size, status.st_ctime_ns]).encode())
    print(name, state.hexdigest())
