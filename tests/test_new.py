"""`new`: two files that run as they are, and nothing else touched."""

import errno
import os
import subprocess

import pytest

from reduction_lab.core.device import NOMINAL_DEVICE
from reduction_lab.core.errors import LabError
from reduction_lab.measure.planning import StudyPlan
from reduction_lab.study import kernel_files, own_files, scaffolding, validation
from synthetic import ROOT


def checkout_state():
    return subprocess.run(["git", "status", "--porcelain"], cwd=ROOT, capture_output=True).stdout


def test_a_new_ablation_reaches_the_report_and_changes_no_existing_file(machine):
    def sources_here():
        files = (
            p for part in ("kernels", "experiments") for p in machine.workspace.glob(f"{part}/**/*")
        )
        return {path: path.read_bytes() for path in files if path.is_file()}

    before, checkout = sources_here(), checkout_state()
    written = machine.run("new", "mine").stdout.splitlines()
    printed = machine.run("measure", "mine", "--processes", "2").stdout
    after = sources_here()
    assert {str(path) for path, _ in after.items() ^ before.items()} == set(written)
    assert len(written) == 2 and checkout_state() == checkout
    page = (machine.workspace / printed.split("Report: ")[1].strip()).read_text()
    assert "mine-faster" in printed and "<img" in page
    assert "counters.csv" in machine.manifest()["studies"]["mine"]["files"]


@pytest.mark.parametrize("origin", ["reduce6", "tuned", "thrust", "work_128x4", "probe_warps_exit"])
def test_every_kind_of_kernel_gives_a_valid_study(workspace, origin):
    scaffolding.create("mine", origin)
    plan = StudyPlan("mine", validation.load(["mine"])["mine"], NOMINAL_DEVICE)
    assert {case.kernel for case in plan.cases} == {"mine", origin}
    kernels = kernel_files.by_name()
    assert kernel_files.code_hash(kernels["mine"]) == kernel_files.code_hash(kernels[origin])


@pytest.mark.parametrize(
    ("file", "protocol"),
    [
        ("example/bench/sum.cu", "traced"),
        ("example/bench/sum_triton.py", "traced"),
        ("tests/data/release_1/kernels/mine.cu", "cold"),
    ],
)
def test_a_users_file_becomes_a_study_against_cub(workspace, file, protocol):
    kernel, _ = scaffolding.create("mine", str(ROOT / file))
    assert kernel.suffix == (ROOT / file).suffix
    assert (ROOT / file).read_text() in kernel.read_text()
    plan = StudyPlan("mine", validation.load(["mine"])["mine"], NOMINAL_DEVICE)
    assert {(c.kernel, c.protocol) for c in plan.cases} == {("mine", protocol), ("cub", protocol)}


@pytest.mark.parametrize(
    "name", ["reduce0", "ladder", "", "2fast", "My Kernel", "../up", "no", "for", "max", "a\n"]
)
def test_a_name_that_is_taken_or_unusable_is_refused(workspace, name):
    with pytest.raises(LabError, match=r"is taken by|cannot be a name"):
        scaffolding.create(name, "reduce2")
    assert not list(workspace.rglob("*.*"))


def test_a_files_local_headers_come_with_it(workspace, tmp_path):
    (tmp_path / "src").mkdir()
    (tmp_path / "size.h").write_text("#define SIZE 8\n")
    (tmp_path / "src/step.h").write_text('#include "../size.h"\n')
    text = '#include "step.h"\n' + (ROOT / "example/bench/sum.cu").read_text()
    (tmp_path / "src/sum.cu").write_text(text)
    kernel, _, *headers = scaffolding.create("mine", str(tmp_path / "src/sum.cu"))
    assert str(tmp_path) not in kernel.read_text()
    assert list(own_files.local_headers(kernel)) == headers and len(headers) == 2


def test_a_full_disk_leaves_nothing_that_blocks_another_try(workspace, monkeypatch):
    synced = []

    def full_at_the_second_file(descriptor):
        if synced:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        synced.append(descriptor)

    with monkeypatch.context() as patch, pytest.raises(OSError, match=r"No space.*mine\.yaml"):
        patch.setattr(os, "fsync", full_at_the_second_file)
        scaffolding.create("mine", "reduce2")
    assert not list(workspace.rglob("*.*"))
    assert len(scaffolding.create("mine", "reduce2")) == 2
