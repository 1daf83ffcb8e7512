"""Letting a kernel in Python compile itself for many cases at once, before any is timed."""

import concurrent.futures
import os
import re

from reduction_lab.measure.driver import Driver
from reduction_lab.measure.planning import Entry
from reduction_lab.measure.setup import SEED

BYTES_OF_A_PROCESS = 6 * 2**30  # of device memory, for a framework and its largest input


def precompile(driver: Driver, planned: list[Entry]) -> None:
    """Runs each file's `prepare` in several processes, which fills its framework's cache on disk.

    A failure is ignored here, because the timed process meets it again and reports it.
    """
    modules = {case["module"] for case in planned if case["module"].endswith(".py")}
    texts = {name: driver.build.module(name).read_bytes() for name in modules}
    preparing = {name for name, text in texts.items() if re.search(rb"(?m)^def prepare\(", text)}
    cases = [case for case in planned if case["module"] in preparing and case["task"] == "axes"]
    room = 1 if driver.exclusive else driver.device.memory_bytes // BYTES_OF_A_PROCESS
    processes = min(len(os.sched_getaffinity(0)), room, len(cases) // 2)
    if processes < 2:
        return
    parts = [cases[first::processes] for first in range(processes)]
    with concurrent.futures.ThreadPoolExecutor(processes) as pool:
        list(pool.map(lambda part: driver.run("prepare", part, SEED), parts))
