"""Stopping `measure` in mid-study, and running the same command again."""

import os
import shutil
import signal
import time

import pandas as pd

from synthetic import STUDY

MEASURE = ("measure", "tiny", "--no-evidence", "--processes", "3")
SEEDS = ["2007", "2010", "2013"]


def hold_second_process(machine, *arguments):
    """Starts measuring. The second process waits for as long as the returned file exists."""
    gate = machine.write("gate", "")
    wait = f"while [ $5 = {SEEDS[1]} -a -e gate ]; do touch held; sleep 0.1; done"
    cmake = machine.write(
        "bin/cmake",
        f"""#!/bin/sh
        "{shutil.which("cmake", path=machine.environment["PATH"])}" "$@" || exit
        [ "$1" != --build ] || sed -i '1a {wait}' "$2/driver"
        """,
    )
    cmake.chmod(0o755)
    machine.environment["PATH"] = f"{cmake.parent}:{machine.environment['PATH']}"
    process = machine.start(*arguments)
    while not (machine.workspace / "held").exists():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.05)
    return process, gate


def resumes_with_each_process_measured_once(machine):
    assert "Continuing" in machine.run(*MEASURE).stderr
    assert [launch["seed"] for launch in machine.launches()] == SEEDS
    [run] = machine.runs()
    counts = pd.read_csv(run / "tiny/samples.csv.gz").groupby(["case", "process"]).size().unstack()
    assert list(counts.columns) == [0, 1, 2] and (counts.nunique(axis=1, dropna=False) == 1).all()
    assert pd.read_csv(run / "tiny/cases.csv")["case"].is_unique


def test_a_kill_leaves_no_lock_and_loses_no_finished_process(machine):
    process, gate = hold_second_process(machine, *MEASURE)
    os.killpg(process.pid, signal.SIGKILL)
    process.communicate(timeout=120)
    gate.unlink()
    assert machine.manifest()["studies"] == {}
    resumes_with_each_process_measured_once(machine)


def test_ctrl_c_says_how_to_resume(machine):
    process, gate = hold_second_process(machine, *MEASURE)
    os.killpg(process.pid, signal.SIGINT)
    _, error = process.communicate(timeout=120)
    gate.unlink()
    assert process.returncode == 130
    assert error.endswith("The same command resumes.\n") and "Traceback" not in error
    resumes_with_each_process_measured_once(machine)


def test_killing_only_the_command_starts_no_further_study(machine):
    machine.add_study("later", STUDY)
    process, gate = hold_second_process(machine, "measure", "later", *MEASURE[1:])
    process.kill()
    process.wait()
    gate.unlink()
    process.communicate(timeout=120)  # the pipes close when the last job has ended
    assert len(machine.manifest()["studies"]) == 1


def test_a_failing_write_is_named_and_stores_no_half_study(machine):
    process, gate = hold_second_process(machine, *MEASURE)
    obstacle = machine.runs()[0] / "tiny/samples.csv.gz"
    obstacle.mkdir()
    gate.unlink()
    _, error = process.communicate(timeout=120)
    assert process.returncode == 2
    assert "Is a directory. Nothing finished is lost" in error and "Traceback" not in error
    assert machine.manifest()["studies"] == {}
    obstacle.rmdir()
    resumes_with_each_process_measured_once(machine)


def test_a_write_that_fails_in_snakemake_itself_is_named(machine):
    machine.write("build/logs", "a file where a folder belongs")
    assert "Not a directory" in machine.run(*MEASURE, status=2).stderr
