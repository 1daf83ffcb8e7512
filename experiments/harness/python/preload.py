"""Imports a plan's kernels ahead of time, and goes on as host.py when its turn comes.

    python preload.py LIBRARY MODE PLAN ...

This is only for our PyTorch baselines, which create no CUDA context when they are imported.
"""

import contextlib
import json
import os
import sys
from pathlib import Path

import frameworks
import host

for case in json.loads(Path(sys.argv[3]).read_bytes()):
    if python := case.get("binding", {}).get("python"):
        with contextlib.suppress(Exception):  # the host meets it again, and reports it
            frameworks.load(python["framework"])
            host.load(case["module"])
turns = int(os.environ["REDUCTION_LAB_TURNS"])
os.write(turns, b".")
status = host.main() if os.read(turns, 1) else 1
sys.stdout.flush()
os._exit(status)
