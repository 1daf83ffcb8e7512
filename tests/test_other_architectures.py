"""Compiling for a card that is not here, and running its code on the one that is."""

import concurrent.futures
import os
import shutil
import subprocess

import pandas as pd
import pytest
import yaml

import synthetic
from reduction_lab.measure import setup
from reduction_lab.measure.planning import Module
from reduction_lab.measure.programs import Programs
from reduction_lab.study import kernel_files, study_files

REDUCE2 = (synthetic.ROOT / "kernels/ladder/reduce2.cu").read_text()
PROGRAMS = ["kernels", "tasks", "library", "exact", "arg", "transform", "segmented", "tensor"]
MAIN_STUDIES = ["ladder", "reduce0_vs_reduce1", "early_return", "work_equivalence", "threadfence"]


@pytest.mark.integration
def test_build_shows_another_architectures_error_at_the_users_line(machine):
    if not (nvcc := shutil.which("nvcc")):
        pytest.skip("no nvcc on PATH")
    broken = "#if __CUDA_ARCH__ >= 1000\nint int;\n#endif\n"
    machine.add_kernel(broken + REDUCE2)
    machine.add_study("mine", "title: T\nquestion: Q\ncases: [{kernel: mine, n: 9}]")
    real = {"CUDACXX": nvcc, "CXX": "g++", "SYNTHETIC_GPUS": "0"}
    machine.run("build", "mine", **real)
    machine.run("build", "mine", "--arch", "compute_75", **real)
    failed = machine.run("build", "mine", "--arch", "sm_100", status=2, **real)
    assert "mine.cu(3): error" in failed.stderr
    [older] = machine.workspace.glob("build/compute_75-*/modules/mine.so")
    assert older.stat().st_size > 0


@pytest.mark.parametrize(("arch", "message"), [("hopper", "like sm_100"), ("sm_999", "sm_999")])
def test_an_architecture_that_there_is_not_is_refused(machine, arch, message):
    assert message in machine.run("build", "tiny", "--arch", arch, status=2).stderr


@pytest.mark.matrix
@pytest.mark.parametrize("target", ["compute_75", "compute_80"])
def test_the_kernels_and_the_library_are_right_from_an_older_cards_ptx(gpu, target):
    build, cores = setup.build_for_architecture(target), len(os.sched_getaffinity(0))
    if gpu.architecture < build.architecture:
        pytest.skip(f"this card is older than {target}")
    with concurrent.futures.ThreadPoolExecutor(cores) as pool:
        list(pool.map(Programs(build).compile, map(Module, kernel_files.in_cuda())))
    build.make(["cpp_tests"], cores, "-DREDUCTION_LAB_TESTS=ON")
    for program in PROGRAMS:
        command = [build.folder / f"tests/cpp/{program}_test", "--gtest_brief=1"]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0 and "PASSED" in done.stdout, done.stdout[-6000:]


@pytest.mark.matrix
def test_the_main_studies_run_on_40_sms(gpu, real_machine):
    """Only their cases are taken, since the claims name the whole card."""
    if gpu.sm_count <= 40:
        pytest.skip("this card has no more than 40 SMs")
    for name in MAIN_STUDIES:
        study = study_files.read(study_files.by_name()[name]).model_dump(exclude_unset=True)
        cases = [group | {"sms": 40, "counters": False} for group in study["cases"]]
        kept = {key: study[key] for key in ("title", "question", "defaults")} | {"cases": cases}
        real_machine.add_study(f"{name}_on_40", yaml.safe_dump(kept))
    names = [f"{name}_on_40" for name in MAIN_STUDIES]
    real_machine.run("measure", *names, "--processes", "2", "--no-evidence")
    [table] = real_machine.workspace.glob("results/reports/*/summary.csv")
    timed = pd.read_csv(table).dropna(subset="median_us")
    assert set(timed["study"]) == set(names) and set(timed["sms"]) == {40}
