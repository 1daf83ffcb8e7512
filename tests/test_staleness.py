"""A result that no longer follows from the files is measured again, restored or flagged."""

import sys

import pytest

from reduction_lab.measure import python_host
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


def test_a_python_kernel_depends_on_its_imports_and_its_interpreter(tmp_path, monkeypatch):
    files = {
        "kernel.py": "import helper\nraise SystemExit",
        "helper.py": "from package.inner import x",
        "package/inner.py": "x = 1",
        "site-packages/torch/__init__.py": "",
        "site-packages/torch/version.py": "__version__ = '2.1'",
        "unused.py": "",
    }
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site-packages"))
    monkeypatch.setenv(python_host.VARIABLE, sys.executable)

    def identity():
        return python_host.imports_of.__wrapped__(tmp_path / "kernel.py")

    for name in list(files)[1:]:
        before = identity()
        (tmp_path / name).write_text(files[name] + "\n# edited")
        assert (identity() == before) == (name == "unused.py"), name
    (tmp_path / "another").write_text(f'#!/bin/sh\nexec "{sys.executable}" "$@"')
    (tmp_path / "another").chmod(0o755)
    monkeypatch.setenv(python_host.VARIABLE, str(tmp_path / "another"))
    assert identity() != before


def test_the_folder_and_the_headers_of_a_system_include_are_part_of_a_study(machine, tmp_path):
    machine.add_kernel("#include <width.h>", "mine")
    measure = ("measure", "mine", *MEASURE[2:])
    for runs, (folder, width) in enumerate([("a", 1), ("b", 1), ("b", 2)], start=1):
        (tmp_path / folder / "include").mkdir(parents=True, exist_ok=True)
        (tmp_path / folder / "include/width.h").write_text(f"int width = {width};")
        machine.run(*measure, CUDAFLAGS=f"-isystem{tmp_path / folder}/include")
        assert len(machine.runs()) == runs and len(machine.launches()) == 2 * runs


def test_a_damaged_file_is_restored_or_stops_the_command(measured):
    [run] = measured.runs()
    table = run / "tiny/cases.csv"
    whole = table.read_bytes()
    table.write_text("case\n")
    assert "has been restored" in measured.run("measure", "tiny").stderr
    assert table.read_bytes() == whole and not measured.launches()

    for copy in [table, *measured.workspace.glob("results/*/.work/*/*/cases.csv")]:
        copy.write_text("case\n")
    done = measured.run("measure", "tiny", status=2)
    assert "tiny/cases.csv has changed" in done.stderr and "holds" not in done.stdout


def test_a_report_warns_of_a_mistake_in_a_study_file(measured):
    measured.add_study(text=STUDY.replace("at_least", "at_laest"))
    done = measured.run("report", "synthetic")
    assert "warning: experiments/studies/tiny.yaml" in done.stderr and "at_laest" in done.stderr
    assert "holds: 2" in done.stdout


@pytest.mark.parametrize("size", ["1.000", "[2^20, 65.536]", "1.000.000"])
def test_a_point_in_a_size_is_ambiguous(machine, size):
    machine.add_study(text=f"title: T\nquestion: Q\ncases: [{{kernel: reduce0, n: {size}}}]")
    assert "is ambiguous" in machine.run(*MEASURE, status=2).stderr
