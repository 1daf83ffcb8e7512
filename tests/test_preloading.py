"""The processes of PyTorch's peers import it ahead of time, while other work has the GPU."""

import itertools
import json
import os
import socket
import subprocess
import sys

import psutil
import pynvml
import pytest

from reduction_lab.machine import telemetry
from reduction_lab.measure import python_host

STUDY = """
title: T
question: Q
cases:
  - kernel: torch_compiled
    task: axes
    params: {operation: sum, shape: [8x8, 8x16, 8x32, 8x64], axes: "1"}
"""
LARGE = {"SYNTHETIC_MEMORY_BYTES": str(80 * 2**30), "SYNTHETIC_CORES": "8"}
MEASURE = ("measure", "tiny", "--no-evidence", "--processes", "2")


@pytest.mark.parametrize(("cores", "preloads"), [("8", True), ("4", False)])
def test_a_large_host_preloads_every_process_and_each_runs_once(machine, cores, preloads):
    machine.add_study(text=STUDY)
    machine.run(*MEASURE, **LARGE | {"SYNTHETIC_CORES": cores})
    launches = machine.launches("prepare", "time")
    assert [launch["mode"] for launch in launches] == ["prepare", "prepare", "time", "time"]
    assert {launch["preloaded"] for launch in launches} == {preloads}
    assert all(one["end"] <= later["start"] for one, later in itertools.pairwise(launches[1:]))
    assert not [*machine.workspace.glob("build/*/tmp*")]


def test_a_process_that_is_killed_while_it_waits_is_started_again(machine):
    machine.add_study(text=STUDY)
    process, gate = machine.start_held("prepare-2007", *MEASURE, **LARGE)
    waiting = [own for own in psutil.Process(process.pid).children() if "time" in own.cmdline()]
    waiting[0].kill()
    gate.unlink()
    assert "Report: " in process.communicate()[0] and process.returncode == 0
    assert sorted(launch["preloaded"] for launch in machine.launches()) == [False, True]


def test_a_race_in_a_study_that_is_not_yet_timed_is_reported_for_that_study(machine):
    machine.add_kernel("int SYNTHETIC_RACE;")
    machine.add_study("mine", STUDY + "  - {kernel: mine, n: 1024}")
    machine.add_study()
    error = machine.run(*MEASURE[:2], "mine", *MEASURE[3:], status=2, **LARGE).stderr
    assert "mine: compute-sanitizer found" in error and "tiny: compute-sanitizer" not in error


@pytest.mark.parametrize(("gets_its_turn", "status"), [(True, 7), (False, 1)])
def test_the_kernel_is_imported_before_the_turn_and_the_driver_runs_only_after_it(
    tmp_path, gets_its_turn, status
):
    (tmp_path / "cupy.py").touch()
    (tmp_path / "peer.py").write_text("print('imported', flush=True)")
    (tmp_path / "broken.py").write_text("raise ValueError")
    binding = {"python": {"framework": "cupy"}}
    plan = [{"module": f"{name}.py", "binding": binding} for name in ("broken", "peer", "peer")]
    (tmp_path / "plan").write_text(json.dumps(plan))
    driver = "int reduction_lab_main() { return 7; }"
    build = ["gcc", "-shared", "-o", tmp_path / "driver.so", "-x", "c", "-"]
    subprocess.run(build, input=driver, text=True, check=True)
    ours, theirs = socket.socketpair()
    with (
        theirs,
        subprocess.Popen(
            [sys.executable, python_host.PRELOADING, tmp_path / "driver.so", "time", "plan"],
            cwd=tmp_path,
            env=os.environ | {"REDUCTION_LAB_TURNS": str(theirs.fileno()), "PYTHONPATH": "."},
            pass_fds=[theirs.fileno()],
            stdout=subprocess.PIPE,
        ) as process,
    ):
        with ours:
            ours.settimeout(60)
            assert ours.recv(1) and process.stdout.readline() == b"imported\n"
            ours.sendall(b"." * gets_its_turn)
        assert process.stdout.read() == b"" and process.wait() == status


@pytest.mark.parametrize(
    ("before", "during", "others"),
    [(10, 15, 0), (11, 16, 1), (10, 16, 1), (1, 1, 0), (2, 2, 1)],  # a sandbox is seen as one
)
def test_processes_that_wait_on_the_gpu_are_not_taken_for_someone_elses(
    monkeypatch, before, during, others
):
    counts = iter([before, min(before + 5, during), during])

    def ask(question, *arguments):
        is_a_count = question is pynvml.nvmlDeviceGetComputeRunningProcesses
        return [None] * next(counts) if is_a_count else None

    monkeypatch.setattr(telemetry, "_asker", lambda uuid: ask)
    monitor, seen = telemetry.Monitor("uuid", already_ours=10), telemetry.Conditions()
    monitor.have_started(15)
    monitor.sample(seen)
    assert seen.other_processes == others
