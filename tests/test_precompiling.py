"""Which cases are compiled before the timing, and in how many processes."""

import os
import types

import pytest

from reduction_lab.core.device import NOMINAL_DEVICE
from reduction_lab.measure import precompiling
from reduction_lab.measure.planning import StudyPlan
from reduction_lab.study import kernel_files, validation


def prepared(study, memory_gib=80, exclusive=False):
    """The cases that each process is given."""
    parts = []
    driver = types.SimpleNamespace(
        programs=types.SimpleNamespace(named=lambda name: kernel_files.by_name()[name[:-3]]),
        device=NOMINAL_DEVICE.model_copy(update={"memory_bytes": memory_gib * 2**30}),
        exclusive=exclusive,
        run=lambda mode, cases, seed: parts.append(cases),
    )
    plan = StudyPlan(study, validation.load([study])[study], NOMINAL_DEVICE)
    precompiling.precompile(driver, plan.entries())
    return parts


@pytest.fixture(autouse=True)
def _eight_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: set(range(8)))


@pytest.mark.parametrize(("memory_gib", "processes"), [(80, 8), (24, 4), (12, 2)])
def test_every_shape_is_compiled_once_in_as_many_processes_as_fit(memory_gib, processes):
    parts = prepared("axes", memory_gib)
    cases = [case for part in parts for case in part]
    assert len(parts) == processes
    assert {case["kernel"] for case in cases} == {"torch_compiled"}
    assert len(cases) == len({case["case"] for case in cases}) == 20


def test_nothing_starts_where_one_process_would_do():
    assert prepared("axes", memory_gib=8) == prepared("axes", exclusive=True) == []
    assert prepared("rows") == []  # its PyTorch is eager
