"""A result that no longer follows from the files is measured again, restored or flagged."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

from reduction_lab.core.device import NOMINAL_DEVICE
from reduction_lab.machine import cards
from reduction_lab.measure import python_host
from reduction_lab.measure.planning import Module
from reduction_lab.pipeline import planning
from reduction_lab.pipeline.request import Request
from reduction_lab.study import kernel_files
from synthetic import STUDY

MEASURE = ("measure", "tiny", "--no-evidence", "--processes", "2")


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("a - --b", "a-- - b", False),
        ("a & &b", "a && b", False),
        ("char c = ' ';", "char c = '  ';", False),
        ("#define F(x) x\n", "#define F (x) x\n", False),
        ("#define N 5\n+ 1", "#define N 5 + 1\n", False),
        ('R"(a // b\n)"', 'R"(a // c\n)"', False),
        ("c = '\"'; f(1); // \"", "c = '\"'; f(2); // \"", False),
        ("// note \\\nf();", "// note\nf();", False),
        ("int a=1; // one\n", "/* two */ int a =\n  1;", True),
        ("#define F(x) \\\n  x // y\n", "#define F( x ) x\n", True),
    ],
)
def test_only_comments_and_layout_leave_a_hash_the_same(tmp_path, one, other, same):
    hashes = set()
    for text in (one, other):
        (tmp_path / "a.cu").write_text(text)
        hashes.add(kernel_files.code_hash(tmp_path / "a.cu"))
    assert (len(hashes) == 1) == same


def test_a_hash_of_the_last_release_still_tells_whether_a_file_has_changed(workspace):
    (workspace / "kernels").mkdir()
    (workspace / "kernels/a.cu").write_text("#pragma once\nint a = --b; // c\n")
    recorded = {"kernels/a.cu": kernel_files.digest("# pragma once int a = - - b ;")}
    assert kernel_files.changed_since(recorded) == []
    (workspace / "kernels/a.cu").write_text("#pragma once\nint a = b;\n")
    assert kernel_files.changed_since(recorded) == ["kernels/a.cu"]


def test_a_peer_in_python_depends_on_its_interpreter_and_its_pytorch(tmp_path, monkeypatch):
    (library := tmp_path / "torch/lib/kernels.so").parent.mkdir(parents=True)
    (tmp_path / "torch/__init__.py").touch()
    (tmp_path / "another").write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"')
    (tmp_path / "another").chmod(0o755)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setenv(python_host.VARIABLE, sys.executable)
    seen = [python_host.identity.__wrapped__()]
    assert python_host.identity.__wrapped__() == seen[0]
    for change in (
        lambda: library.write_text("a"),
        lambda: library.write_text("b") and os.utime(library, (0, 0)),
        lambda: monkeypatch.setenv("TORCHINDUCTOR_MAX_AUTOTUNE", "0"),
        lambda: monkeypatch.setenv(python_host.VARIABLE, str(tmp_path / "another")),
    ):
        change()
        seen.append(python_host.identity.__wrapped__())
    assert len(set(seen)) == len(seen)
    peers = python_host.files_of_peers([kernel_files.by_name()["torch_compiled"]])
    assert [file.stem for file in peers] == ["torch_compiled", "torch_axes"]


def test_a_users_kernel_in_python_is_always_measured_again(machine):
    machine.write("kernels/mine.py", "def solve(x):\n    return x.sum()\n")
    cases = "cases: [{kernel: mine, n: 1024, protocol: traced}]"
    machine.add_study("mine", f"title: T\nquestion: Q\n{cases}")
    for runs in (1, 2):
        machine.run("measure", "mine", *MEASURE[2:])
        assert len(machine.runs()) == runs and len(machine.launches()) == 2 * runs


def planned_folders(workspace):
    """Those of the study `mine`, of its module and of the driver, as a new command names them."""
    device = NOMINAL_DEVICE.model_copy(update={"name": "card"})
    [study] = planning.plan_measure(Request(studies=["mine"]), [device]).studies()
    return study.folder, study.card.programs.module(Module("mine", newest_cccl=True))


def rewritten(path, text):
    """With a date long before the file that it replaces."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    os.utime(path, (0, 0))


def test_whatever_a_compiler_reads_is_in_the_names(machine, workspace, tmp_path, monkeypatch):
    outside, cccl = tmp_path / "outside", tmp_path / "cccl"
    for folder in ("system", "cpath", "other", "plus"):
        rewritten(outside / folder / f"{folder}.h", "int a;")
    for copy in (cccl, tmp_path / "same version"):
        shutil.copytree(machine.environment["REDUCTION_LAB_CCCL"], copy)
        rewritten(copy / "cub/cub.cuh", f"int {len(copy.name) * 'a'};")
    headers = ("system.h", "cpath.h", "plus.h", "cub/cub.cuh")
    machine.add_kernel("".join(f"#include <{header}>\n" for header in headers))
    machine.add_study("mine", "title: T\nquestion: Q\ncases: [{kernel: mine, n: 9, cccl: newest}]")
    for name, value in machine.environment.items():
        monkeypatch.setenv(name, value)
    for name, value in {
        "REDUCTION_LAB_CCCL": cccl,
        "CUDAFLAGS": f"-isystem{outside}/system --options-file={outside}/options",
        "CPATH": outside / "cpath",
        "CPLUS_INCLUDE_PATH": outside / "plus",
        "CXXFLAGS": "-DA",
    }.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr(cards, "takes_one_process", lambda device: False)
    rewritten(outside / "options", "-O1")

    def move_a_flag():
        monkeypatch.setenv("CUDAFLAGS", os.environ["CUDAFLAGS"] + " -DA")
        monkeypatch.delenv("CXXFLAGS")

    seen = [planned_folders(workspace)]
    assert planned_folders(workspace) == seen[0]
    for change in (
        lambda: rewritten(outside / "system/system.h", "int b;"),
        lambda: rewritten(outside / "plus/plus.h", "int c;"),
        lambda: rewritten(cccl / "cub/cub.cuh", "int d;"),
        lambda: rewritten(outside / "options", "-O2"),
        lambda: rewritten(outside / "cpath/plus.h", "int e;"),  # it hides the other
        lambda: rewritten(workspace / "kernels/cub/cub.cuh", "int f;"),
        (workspace / "kernels/cub/cub.cuh").unlink,
        lambda: monkeypatch.setenv("REDUCTION_LAB_CCCL", str(tmp_path / "same version")),
        lambda: monkeypatch.setenv("CPATH", f"{outside}/other:{outside}/cpath"),
        move_a_flag,
    ):
        change()
        now = planned_folders(workspace)
        assert all(one != other for one, other in zip(now, seen[-1], strict=True)), len(seen)
        seen.append(now)


def test_a_setting_of_cuda_is_recorded_and_starts_a_new_run(measured):
    settings = {"CUDA_LAUNCH_BLOCKING": "1", "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE": "50"}
    measured.run("measure", "tiny", "--no-evidence", **settings)
    assert settings.items() <= measured.manifest()["setup"]["environment"].items()
    assert len(measured.runs()) == 2 and len(measured.launches()) == 5


def test_an_older_file_is_built_and_a_report_warns_of_an_edit_outside(machine, tmp_path):
    rewritten(header := tmp_path / "outside/width.h", "int width;")
    machine.add_kernel("int first;")
    machine.run("measure", "mine", *MEASURE[2:])
    shutil.rmtree(machine.workspace / ".snakemake")
    rewritten(machine.workspace / "kernels/mine.cu", f'#include "{header}"\nint SYNTHETIC_WRONG;')
    assert "expected 7, got 6" in machine.run("measure", "mine", *MEASURE[2:], status=2).stderr
    assert "width" not in json.dumps(machine.manifest())
    rewritten(header, "int other;")
    page = machine.run("report", "synthetic").stdout.split("Report: ")[1].strip()
    assert "Changed since this was measured: width.h" in Path(page).read_text()


def stored(machine):
    files = (path for path in machine.runs()[0].rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files}


@pytest.mark.parametrize(
    ("names", "timed", "counted"),
    [
        (["counters.csv"], 0, 1),
        (["record.json", "cases.csv", "samples.csv.gz", "sanitizer.csv", "code.csv"], 0, 0),
        (["process-0.json"], 1, 0),
    ],
)
def test_a_damaged_working_file_is_made_again_and_never_stored(measured, names, timed, counted):
    before = stored(measured)
    for name in names:
        [file] = measured.workspace.glob(f"results/*/.work/**/{name}")
        file.write_bytes(b"".join(file.read_bytes().splitlines(keepends=True)[:-1]))
    assert "holds: 2" in measured.run("measure", "tiny").stdout
    assert stored(measured) == before
    assert (len(measured.launches()), len(measured.launches("profile"))) == (timed, counted)


def test_a_damaged_file_is_restored_from_the_working_files(measured):
    [run] = measured.runs()
    table = run / "tiny/cases.csv"
    whole = table.read_bytes()
    table.write_text("case\n")
    assert "has been restored" in measured.run("measure", "tiny").stderr
    assert table.read_bytes() == whole and not measured.launches()

    for copy in [table, *measured.workspace.glob("results/*/.work/*/*/cases.csv")]:
        copy.write_text("case\n")
    measured.run("measure", "tiny")
    assert table.read_bytes() == whole and not measured.launches()


def test_a_report_warns_of_a_mistake_in_a_study_file(measured):
    measured.add_study(text=STUDY.replace("at_least", "at_laest"))
    done = measured.run("report", "synthetic")
    assert "warning: experiments/studies/tiny.yaml" in done.stderr and "at_laest" in done.stderr
    assert "holds: 2" in done.stdout


@pytest.mark.parametrize("size", ["1.000", "[2^20, 65.536]", "1.000.000"])
def test_a_point_in_a_size_is_ambiguous(machine, size):
    machine.add_study(text=f"title: T\nquestion: Q\ncases: [{{kernel: reduce0, n: {size}}}]")
    assert "is ambiguous" in machine.run(*MEASURE, status=2).stderr
