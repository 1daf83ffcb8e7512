"""Snakemake's own view of the work: what it plans, what it says and what it may delete."""

import contextlib
import itertools
import os
import re
import shutil
import subprocess
import termios
import time

import pandas as pd
import pytest

from synthetic import ROOT, STUDY

ROOMY = {"SYNTHETIC_MEMORY_BYTES": str(80 * 2**30)}
BOTH = ("--config", "studies=tiny,mine", "processes=2")


def planned(machine, *arguments):
    """A dry run's jobs, as (rule, kernel or study): reason."""
    printed = machine.snakemake("measure", "-n", *arguments).stdout
    return {
        (job.partition(":")[0], "".join(re.findall(r"(?:module|study)=(\w+)", job))): reason[1]
        for job in re.split(r"^(?:local)?rule ", printed, flags=re.M)[1:]
        if (reason := re.search(r"reason: (.*)", job))
    }


def stored(machine):
    files = (path for run in machine.runs() for path in run.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files}


@pytest.mark.integration
def test_a_dry_run_tells_what_an_edit_will_cost(machine):
    machine.add_kernel('#include "../headers/mine.cuh"')
    header = machine.write("headers/mine.cuh", "int first;")
    assert "Report: " in machine.snakemake("measure", *BOTH).stdout
    timed, others = machine.launches(), machine.launches("profile", "sanitize")
    assert len(timed) == 4 and {other["mode"] for other in others} == {"profile", "sanitize"}
    for one, other in itertools.product(timed, others):
        assert one["end"] <= other["start"] or other["end"] <= one["start"]
    assert "Nothing to be done" in machine.snakemake("measure", "-n", *BOTH).stdout

    header.write_text("int first;  // a comment")
    assert planned(machine, *BOTH) == {}

    header.write_text("int second;")
    jobs = planned(machine, *BOTH)
    assert "Missing output files" in jobs["kernel", "mine"]
    assert "modules/mine." in jobs["time", "mine"]
    assert "tiny" not in {subject for _, subject in jobs}
    assert [subject for rule, subject in jobs if rule in ("kernel", "driver")] == ["mine"]
    assert len(machine.runs()) == 1


def test_a_study_depends_on_the_parts_of_the_harness_that_it_uses(machine):
    cases = "cases: [{kernel: reduce0, n: 9, protocol: accuracy, input: samples}]"
    machine.add_study("untimed", f"title: T\nquestion: Q\n{cases}")
    machine.run("measure", "tiny", "untimed", "--no-evidence", "--processes", "2")
    timed, untimed = (set(machine.manifest()["studies"][s]["sources"]) for s in ("tiny", "untimed"))

    def stems(names):
        return {re.sub(r".*/|\..*", "", name) for name in names}

    assert stems(untimed - timed) == {"accuracy", "sample_bytes"}
    clock = {"benchmarks", "stopwatch", "l2_flush", "blocking_kernel", "size_sweep"}
    assert stems(timed - untimed) == {"reduce1", *clock}
    assert {
        "experiments/harness/verify/checker.cpp",
        "kernels/common/launch.cuh",
    } <= timed & untimed


@pytest.mark.integration
def test_a_failed_job_fails(machine):
    machine.add_kernel("int SYNTHETIC_FAULT;")
    assert "Error in rule time" in machine.snakemake("measure", *BOTH, status=2).stderr
    assert {subject for _, subject in planned(machine, *BOTH)} == {"mine", ""}
    [log] = machine.workspace.glob("results/*/.work/*/mine-*/logs/time.log")
    assert "cudaErrorIllegalAddress" in log.read_text()


@pytest.mark.integration
def test_no_forced_rerun_or_clean_loses_a_measurement(measured):
    before = stored(measured)
    measured.run("measure", "tiny", "--", "--forceall")
    assert stored(measured) == before and measured.launches("time", "profile", "sanitize") == []

    shutil.rmtree(measured.workspace / "build")
    assert planned(measured, "--config", "studies=tiny") == {}

    measured.snakemake("measure", "--delete-all-output", "--config", "studies=tiny")
    measured.run("measure", "tiny", "--no-evidence")
    assert stored(measured) == before and measured.launches() == []


def test_with_no_gpu_measuring_gets_one_message_and_building_works(machine):
    machine.environment["SYNTHETIC_GPUS"] = "0"
    done = machine.snakemake("measure", "-n", "--quiet", "all", status=2)
    [message] = (line for line in done.stderr.splitlines() if "profile" not in line)
    assert message.startswith("error: No GPU")

    machine.run("build", "tiny")
    built = {
        path.name
        for path in machine.workspace.glob("build/sm_90-*/modules/*.so")
        if path.is_symlink()
    }
    assert built == {"reduce0.so", "reduce1.so"}
    machine.environment["SYNTHETIC_GPUS"] = "1"
    assert not {"kernel", "driver"} & {r for r, _ in planned(machine, "--config", "studies=tiny")}


@pytest.mark.skipif(not shutil.which("nvcc"), reason="no nvcc on PATH")
@pytest.mark.parametrize("flag", ["--use_fastmath", "-use_fast_mat", "-fmad=flase", "-fnonsense"])
def test_a_bad_nvcc_flag_is_refused_before_anything_is_built(machine, flag):
    machine.add_study(text=STUDY.replace("block: 256", f"flags: '{flag}'"))
    error = machine.run("measure", "tiny", status=2, CUDACXX=shutil.which("nvcc"), CXX="g++").stderr
    assert f"tiny: reduce0 with flags '{flag}'" in error and "Compiling" not in error


@pytest.mark.integration
def test_the_manuals_picture_is_the_graph(machine):
    (machine.workspace / "docs").mkdir()
    config = ("--config", "studies=reduce0_vs_reduce1,axes,load_width")
    graph = machine.snakemake("measure", "paper", "--rulegraph", *config, **ROOMY).stdout
    picture = (ROOT / "docs/workflow.svg").read_text()

    def edges(text, node, edge):
        names = dict(re.findall(node, text, re.S))
        return {(names[a], names[b]) for a, b in re.findall(edge, text)}

    drawn = edges(picture, r"<title>(\d+)</title>.*?>(\w+)</text>", r"(\d+)&#45;&gt;(\d+)")
    assert drawn == edges(graph, r'(\d+)\[label = "(\w+)"', r"(\d+) -> (\d+)")
    assert {("kernel", "time"), ("time", "count"), ("analyse", "draw")} <= drawn


@pytest.mark.integration
def test_bench_and_tune_are_targets(machine):
    machine.write("a.cu", (ROOT / "example/bench/sum.cu").read_text())
    printed = machine.snakemake("bench", "--config", "files=a.cu", "sizes=2^20").stdout
    assert re.search(r"^a\.cu +2\^20 .*%$", printed, re.M) and "Run: " in printed
    assert len(machine.runs()) == 1
    assert re.search(r"^time +1$", machine.snakemake("tune", "-n").stdout, re.M)


def test_plain_snakemake_stores_a_run_whose_jobs_had_all_finished(measured):
    shutil.rmtree(measured.runs()[0])
    assert "holds: 2" in measured.snakemake("measure", "--config", "studies=tiny").stdout
    assert len(measured.runs()) == 1 and measured.launches("time", "profile", "sanitize") == []


def start_with_a_main_study(machine, protocol):
    """It is held while it is timed. Gives also a function that says whether `mine` is compiled."""
    text = STUDY.replace("id: f", "id: main-f").replace("[f", "[main-f")
    machine.add_study("reduce0_vs_reduce1", text.replace("256}", f"256, protocol: {protocol}}}"))
    machine.add_kernel("int later;")
    command = ("measure", "mine", "reduce0_vs_reduce1", "--processes", "2", "--no-evidence")
    process, gate = machine.start_held("time-2007", *command)
    return process, gate, lambda: any(machine.workspace.glob("build/*/modules/mine.so"))


@pytest.mark.parametrize("protocol", ["sample", "traced"])
def test_a_main_study_is_answered_first_and_nothing_runs_beside_the_hosts_clock(machine, protocol):
    process, gate, is_compiled = start_with_a_main_study(machine, protocol)
    time.sleep(0.5)
    assert not is_compiled()
    gate.unlink()
    printed = process.communicate()[0]
    assert is_compiled() and printed.startswith(
        "reduce0_vs_reduce1: Is the textbook reduction slow"
    )


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_kernels_compile_beside_calls_that_wait_behind_a_blocking_kernel(machine):
    process, gate, is_compiled = start_with_a_main_study(machine, "cold")
    deadline = time.monotonic() + 60
    while not is_compiled() and time.monotonic() < deadline:
        time.sleep(0.05)
    was_compiled = is_compiled()
    gate.unlink()
    process.communicate()
    assert was_compiled and process.returncode == 0
    assert all(a["end"] <= b["start"] for a, b in itertools.pairwise(machine.launches()))


def test_processes_that_start_together_are_timed_one_at_a_time(machine):
    machine.run("measure", "tiny", "--no-evidence", SYNTHETIC_DELAY="0.1", **ROOMY)
    launches = machine.launches()
    assert [launch["seed"] for launch in launches] == ["2007", "2010", "2013", "2016", "2019"]
    assert all(one["end"] <= later["start"] for one, later in itertools.pairwise(launches))


def test_one_start_of_a_tool_serves_several_studies_and_none_gets_anothers_finding(machine):
    machine.add_kernel("int SYNTHETIC_RACE;")
    machine.add_study(text=STUDY + "counters: {sectors: lts__t_sectors.sum}")
    machine.run("measure", "mine", "tiny", "--processes", "2", "--no-evidence")
    error = machine.run("measure", "mine", "tiny", "--processes", "2", status=2).stderr
    assert len(machine.launches("profile")) == 1
    assert "mine: compute-sanitizer found" in error and "tiny: compute-sanitizer" not in error
    for study, kernel in (("mine", "mine"), ("tiny", "reduce1")):
        counted = pd.read_csv(machine.runs()[0] / study / "counters.csv")
        assert set(counted["case"].str.split().str[0]) == {"reduce0", kernel}
        assert ("metric lts__t_sectors.sum" in counted) == (study == "tiny")


@pytest.mark.integration
def test_a_terminal_gets_one_bar_and_no_line_for_each_job(machine):
    terminal, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 100))
    command = [*machine.command, "measure", "tiny", "--no-evidence", "--processes", "2"]
    places = {"cwd": machine.workspace, "env": machine.environment}
    shown = b""
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, **places) as process:
        os.close(theirs)
        with contextlib.suppress(OSError):
            while more := os.read(terminal, 4096):
                shown += more
    assert process.returncode == 0 and re.search(rb"\d+% \|.*about \d\d:\d\d left", shown)
    assert b"Compiling reduce0\r\n" not in shown and b"True: reduce1 is faster." in shown
