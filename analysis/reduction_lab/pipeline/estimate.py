"""Roughly how many seconds each job adds to a command. Only the progress bar uses these."""

import os

from reduction_lab.measure.planning import Module, repetitions
from reduction_lab.pipeline.plan import PRECOMPILE, TIME, PlannedStudy
from reduction_lab.study import kernel_files
from reduction_lab.study.quantities import AVERAGED_PROTOCOLS

UNKNOWN_GB_PER_S = 100
CALLS_TO_CHECK = 12
CALL_S = 2e-4  # with all that the harness does around it


def _cores() -> int:
    return len(os.sched_getaffinity(0))


def is_slow(module: Module) -> bool:
    """CUB and our library take longest to compile."""
    text = kernel_files.text_of(kernel_files.by_name()[module.kernel])
    return "<reduction_lab/" in text or "AllTypes" in text or "common/cub_" in text


def of_program(module: Module | None) -> float:
    """With no module, of the driver."""
    return (30 if module is None else 20 if is_slow(module) else 4) / _cores()


def of_step(study: PlannedStudy, step: str) -> float:
    if step != TIME:
        return {"counters": 2, "sanitizer": 25 / _cores(), PRECOMPILE: 300 / _cores()}.get(
            step, 0.1
        )
    bytes_per_s = (study.card.device.peak_gb_per_s or UNKNOWN_GB_PER_S) * 1e9 / 2
    one_process = sum(
        (CALLS_TO_CHECK + repetitions(case) * (6 if case.protocol in AVERAGED_PROTOCOLS else 2))
        * (CALL_S + case.bytes / bytes_per_s)
        for case in study.plan.cases
    )
    return 2 + study.card.setup.processes * one_process
