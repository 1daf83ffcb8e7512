"""Stopping `measure` in mid-study, and running the same command again."""

import io
import os
import shlex
import shutil
import signal

import pandas as pd
import pytest

from reduction_lab.study import kernel_files

MEASURE = ("measure", "tiny", "--no-evidence", "--processes", "3")
SEEDS = ["2007", "2010", "2013"]


def hold_second_process(machine, *arguments):
    return machine.start_held(f"time-{SEEDS[1]}", *arguments)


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
    assert machine.runs() == []
    resumes_with_each_process_measured_once(machine)


def test_ctrl_c_says_how_to_resume(machine):
    process, gate = hold_second_process(machine, *MEASURE)
    os.killpg(process.pid, signal.SIGINT)
    _, error = process.communicate(timeout=120)
    gate.unlink()
    assert process.returncode == 130
    assert error.endswith("The same command resumes.\n") and "Traceback" not in error
    resumes_with_each_process_measured_once(machine)


@pytest.mark.integration
def test_killing_only_the_command_starts_no_further_job(machine):
    process, gate = hold_second_process(machine, *MEASURE)
    process.kill()
    process.wait()
    gate.unlink()
    process.communicate(timeout=120)  # the pipes close when the last job has ended
    assert [launch["seed"] for launch in machine.launches()] in (SEEDS[:1], SEEDS[:2])


@pytest.mark.integration
def test_a_run_is_finished_and_stored_when_nobody_reads_its_progress(machine):
    process, gate = hold_second_process(machine, *MEASURE)
    process.stderr.close()
    process.stderr = io.StringIO()  # communicate() needs an open stream to read
    gate.unlink()
    process.communicate(timeout=60)
    assert process.returncode == 0
    assert list(machine.manifest()["studies"]) == ["tiny"]
    assert [launch["seed"] for launch in machine.launches()] == SEEDS


def test_ctrl_c_keeps_the_finished_studies_in_a_run(machine):
    machine.run(*MEASURE)
    shutil.rmtree(machine.runs()[0])
    machine.add_kernel("int first;")
    process, _ = hold_second_process(machine, "measure", "mine", *MEASURE[1:])
    os.killpg(process.pid, signal.SIGINT)
    process.communicate(timeout=120)
    assert list(machine.manifest()["studies"]) == ["tiny"]
    assert list(machine.manifest()["planned"]) == ["mine", "tiny"]


def test_a_failing_write_is_named_and_stores_no_half_study(machine):
    process, gate = hold_second_process(machine, *MEASURE)
    obstacle = machine.write("results/synthetic/.outside", "a file where a folder belongs")
    gate.unlink()
    _, error = process.communicate(timeout=120)
    assert process.returncode == 2
    assert "File exists. Nothing finished is lost" in error and "Traceback" not in error
    obstacle.unlink()
    assert [path.name for path in obstacle.parent.iterdir()] == [".work"]
    machine.run(*MEASURE)
    assert [launch["seed"] for launch in machine.launches()] == SEEDS and machine.runs()


@pytest.mark.integration
def test_a_stopped_fresh_run_gives_the_command_that_resumes_it(machine):
    machine.run(*MEASURE)
    process, gate = hold_second_process(machine, *MEASURE, "--fresh")
    os.killpg(process.pid, signal.SIGINT)
    last = process.communicate(timeout=120)[1].splitlines()[-1]
    gate.unlink()
    machine.run(*shlex.split(last.split("`")[1])[1:])
    assert [launch["seed"] for launch in machine.launches()] == SEEDS * 2
    assert len(machine.runs()) == 2


def test_a_write_that_fails_in_snakemake_itself_is_named(machine):
    machine.write(".snakemake", "a file where a folder belongs")
    assert ".snakemake" in machine.run(*MEASURE, status=2).stderr


def test_an_edit_in_mid_run_does_not_reach_the_run(machine):
    machine.add_kernel("int first;")
    measured = kernel_files.code_hash(machine.workspace / "kernels/mine.cu")
    process, gate = hold_second_process(machine, "measure", "mine", *MEASURE[2:])
    machine.add_kernel("int SYNTHETIC_WRONG;")
    gate.unlink()
    assert "Warnings in the report: 1" in process.communicate(timeout=120)[0]
    assert process.returncode == 0
    assert machine.manifest()["studies"]["mine"]["sources"]["kernels/mine.cu"] == measured
