"""`measure --slurm` against a real one-node Slurm, whose GPUs are synthetic."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.integration

PROGRAMS = ("slurmctld", "slurmd", "sbatch", "munged", "ip", "unshare", "nsenter")
UNSHARE = ["unshare", "--net", "--uts", "--pid", "--mount-proc", "--kill-child"]
MEASURE = ("measure", "tiny", "--processes", "2", "--slurm")
SOON = ("--", "--slurm-init-seconds-before-status-checks", "1")


class Cluster:
    def __init__(self, folder, pid):
        configuration = f"SLURM_CONF={folder / 'slurm.conf'}"
        self.enter = ["nsenter", f"--target={pid}", "--net", "--uts", "env", configuration]

    def jobs(self):
        """Every job submitted so far, as Slurm describes it."""
        command = [*self.enter, "scontrol", "--oneliner", "show", "job"]
        lines = subprocess.check_output(command, text=True).splitlines()
        jobs = [dict(word.split("=", 1) for word in line.split() if "=" in word) for line in lines]
        return [job for job in jobs if job]


@pytest.fixture
def cluster(machine, tmp_path_factory):
    if missing := [name for name in PROGRAMS if not shutil.which(name)]:
        pytest.skip(
            f"no {', '.join(missing)}: install slurmctld slurmd slurm-client munge iproute2"
        )
    if os.geteuid() or subprocess.run([*UNSHARE, "true"]).returncode:
        pytest.skip("a Slurm of the test's own needs root, and the right to make namespaces")
    folder = tmp_path_factory.mktemp("slurm")
    command = [*UNSHARE, "sh", Path(__file__).with_name("slurm_node.sh")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        (folder / "log").open("w") as log,
        subprocess.Popen(command, cwd=folder, stderr=log, text=True, **pipes) as node,
    ):
        assert node.stdout.readline() == "ready\n", (folder / "log").read_text()
        made = Cluster(folder, node.pid)
        machine.command = [*made.enter, *machine.command]
        yield made


def test_each_model_gets_its_own_job_and_run_and_a_rerun_repeats_nothing(cluster, machine):
    site = ("--default-resources", "slurm_partition=cards", "slurm_account=lab")
    done = machine.run(*MEASURE, "model_a,model_b", *SOON, *site)

    jobs = cluster.jobs()
    assert sorted(job["TresPerJob"].split(":")[-2] for job in jobs) == ["model_a", "model_b"]
    for job in jobs:
        assert job["TresPerJob"].split(":")[-2] in job["Comment"]
        wanted = {"JobState": "COMPLETED", "Partition": "cards", "Account": "lab"}
        assert (wanted | {"TimeLimit": "01:00:00"}).items() <= job.items()

    assert [run.parent.name for run in machine.runs()] == ["card-a", "card-b"]
    for run, model in zip(machine.runs(), ("model_a", "model_b"), strict=True):
        manifest = machine.manifest(run)
        assert manifest["setup"]["card"] == model
        assert {"samples.csv.gz", "sanitizer.csv"} <= manifest["studies"]["tiny"]["files"].keys()
        [log] = machine.workspace.glob(f"build/slurm/{model}-*.log")
        assert f"{run.parent.name}: tiny: timing" in log.read_text()
    assert done.stdout.count("Report: ") == 2 and len(machine.launches()) == 4

    assert "Nothing to be done" in machine.run(*MEASURE, "model_a,model_b", "--", "-n").stdout
    before = machine.runs(), machine.log.read_text()
    assert machine.run(*MEASURE, "model_a,model_b", *SOON, *site).stdout == done.stdout
    assert (machine.runs(), machine.log.read_text()) == before


def test_a_failure_on_the_node_is_shown_here(cluster, machine):
    machine.write("kernels/reduce1.cu", "int SYNTHETIC_WRONG;")
    assert "expected 7, got 6" in machine.run(*MEASURE, "model_a", *SOON, status=2).stderr
    assert [job["JobState"] for job in cluster.jobs()] == ["FAILED"]


def test_a_model_that_the_cluster_lacks_gets_slurms_reason(cluster, machine):
    error = machine.run(*MEASURE, "model_z", *SOON, status=2).stderr
    assert "Requested node configuration is not available" in error and "model_z" in error


def test_a_model_with_a_hyphen_is_submitted_and_ctrl_c_cancels_it(cluster, machine):
    slow = machine.write("bin/scancel", f'#!/bin/sh\nsleep 1\nexec {shutil.which("scancel")} "$@"')
    slow.chmod(0o755)
    path = f"{slow.parent}:{machine.environment['PATH']}"
    process = machine.start(*MEASURE, "model-c", *SOON, PATH=path, SYNTHETIC_DELAY="600")
    while not any(
        "timing" in log.read_text() for log in machine.workspace.glob("build/slurm/*.log")
    ):
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.2)
    os.killpg(process.pid, signal.SIGINT)
    process.communicate(timeout=120)
    assert process.returncode == 130
    assert [job["TresPerNode"].split(":")[-2] for job in cluster.jobs()] == ["model-c"]
    assert (machine.workspace / "results/card-c/.work").is_dir()
    assert cluster.jobs()[-1]["JobState"] in ("CANCELLED", "COMPLETING")
