"""Compiling a Python kernel for many shapes in parallel, before any of them is timed."""

import concurrent.futures
import os
from pathlib import Path

from reduction_lab.core.errors import at
from reduction_lab.measure.driver import Driver, Launch
from reduction_lab.measure.planning import Entry
from reduction_lab.measure.setup import SEED
from reduction_lab.study.entries import python_source

DEVICE_BYTES_PER_PROCESS = 6 * 2**30  # enough for a framework and its largest input


def launches(driver: Driver, planned: list[Entry]) -> list[Launch]:
    """There are none where one process would do."""
    candidates = [c for c in planned if c["task"] == "axes" and c["module"].endswith(".py")]
    modules = {case["module"] for case in candidates}
    preparing = {name for name in modules if _defines_prepare(driver.programs.named(name))}
    cases = [case for case in candidates if case["module"] in preparing]
    room = 1 if driver.exclusive else driver.device.memory_bytes // DEVICE_BYTES_PER_PROCESS
    processes = min(len(os.sched_getaffinity(0)), room, len(cases) // 2)
    parts = [cases[first::processes] for first in range(processes)] if processes > 1 else []
    return [Launch("prepare", part, SEED) for part in parts]


def precompile(driver: Driver, planned: list[Entry]) -> None:
    """Calls each file's `prepare` from several processes, to fill its framework's cache on disk.

    If one of them fails, the timed process will fail in the same way and report it.
    """
    with concurrent.futures.ThreadPoolExecutor() as pool:
        list(pool.map(lambda launch: driver.run(*launch), launches(driver, planned)))


def _defines_prepare(file: Path) -> bool:
    with at(file.name):
        return "prepare" in python_source.definitions(python_source.parse(file))
