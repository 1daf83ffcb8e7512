"""`bench` and the tasks with the real compiler, card and frameworks."""

import importlib.util
import re

import pandas as pd
import pytest

import synthetic
import users_files
from reduction_lab.study.bench_study import PEERS
from synthetic import ROOT

EXAMPLES = ROOT / "example/bench"
SUM = (EXAMPLES / "sum.cu").read_text()
WAIT = "  cudaDeviceSynchronize();"


def needs(*packages):
    lacking = [name for name in packages if not importlib.util.find_spec(name)]
    return pytest.mark.skipif(bool(lacking), reason=f"needs {', '.join(lacking)}")


@pytest.fixture(scope="module")
def lab(gpu, tmp_path_factory):
    """One workspace, so that the driver and the peers are built once."""
    return synthetic.Machine(None, tmp_path_factory.mktemp("bench") / "a work space")


def bench(lab, *arguments, status=0):
    """Each row of the table by its file's name, and all that was printed."""
    printed = lab.run("bench", *arguments, status=status).stdout
    print(printed)
    rows = (re.split(r" {2,}", line) for line in printed.replace("\n    ", " ").splitlines())
    return {row[0].rpartition("/")[2]: row[2:] for row in rows if len(row) > 2}, printed


def timed(rows):
    return {name for name, cells in rows.items() if cells[-1].endswith("%")}


def test_each_bad_file_loses_only_its_own_time(lab):
    files = {
        "with main.cu": SUM + "\n#define N 5\nint main() { return N; }",
        "ours.cu": (ROOT / "kernels/ladder/reduce3.cu").read_text(),
        "in_place.cu": SUM.replace("solve(const float* input", "solve(float* input").replace(
            WAIT, "  cudaMemset(input, 0, 4);"
        ),
        "alters.cu": SUM.replace(WAIT, "  cudaMemset(const_cast<float*>(input), 0, 4);"),
        "tail.cu": SUM.replace("(input, output, N);", "(input, output, N < 100 ? N : N / 2 * 2);"),
        "traps.cu": SUM.replace("float sum = 0;", "float sum = 0; if (n > 100) __trap();"),
        "crashes.cu": "#include <csignal>\n" + SUM.replace(WAIT, "  raise(SIGSEGV);"),
        "hangs.cu": "#include <unistd.h>\n" + SUM.replace(WAIT, "  sleep(100);"),
        "doubles.cu": SUM.replace("float", "double"),
    }
    paths = [lab.write(name, text) for name, text in files.items()]
    rows, printed = bench(lab, *paths, "--n", "2^20", status=2)
    assert timed(rows) - {"PyTorch"} == {*list(files)[:3], "CUB", "our library", "read floor"}
    reasons = {
        "alters.cu": "at n=1: it altered element 0",
        "tail.cu": r"at n=101: expected \S+, got \S+",
        "traps.cu": "at n=255: cudaErrorLaunchFailure",
        "crashes.cu": "Segmentation fault",
        "hangs.cu": "hung for 30 s",
        "doubles.cu": "its input is f64",
    }
    for name, reason in reasons.items():
        assert re.search(reason, rows[name][0]), printed
    assert printed.count("the nearest rung is") == 3


@pytest.mark.parametrize("name", users_files.FILES)
def test_a_users_file_has_the_outcome_on_its_first_line(lab, name):
    file, is_wrong = users_files.FOLDER / name, name.startswith("wrong/")
    for package in ("torch", "jax", "numba", "triton", "cupy"):
        if re.search(
            rf"(import|from|include) .*{package}", file.read_text()
        ) and not importlib.util.find_spec(package):
            pytest.skip(f"needs {package}")
    rows, printed = bench(lab, file, *users_files.options(name), status=2 * is_wrong)
    [own] = [
        row for label, row in rows.items() if label not in {*PEERS.values(), "kernel", "read floor"}
    ]
    assert own[-1].endswith("%") != is_wrong and timed(rows) >= {"CUB", "read floor"}
    assert "Target application returned an error" not in " ".join(printed.split())
    if is_wrong:
        assert re.search("no time. (wrong: .*expected|failed: .*when it is read)", own[0])
    if name == "honest/ends_on_host.py":
        assert float(own[0].replace(",", "")) > 5000 and "on the host" in " ".join(printed.split())


def test_a_kernel_for_whole_tiles_is_given_the_command_that_times_it(lab):
    options = users_files.options(name := "forms/whole_tiles.cu")
    rows, printed = bench(lab, users_files.FOLDER / name, *options[:-2], status=2)
    assert "whole_tiles.cu" not in timed(rows) and " ".join(options) in printed


def test_a_failure_by_rounding_alone_says_so(lab):
    text = (ROOT / "tests/data/honest_kernels/dot.cu").read_text()
    atomic = text.replace("sum += left[i] * right[i]", "atomicAdd(output, left[i] * right[i])")
    rows, _ = bench(lab, lab.write("atomic.cu", atomic), "--task", "dot", status=2)
    assert "Every exact input passes, so the cause is rounding" in rows["atomic.cu"][0]


def test_a_missing_barrier_is_shown_even_if_the_sum_is_right(lab):
    late = "if (threadIdx.x == 0) output[blockIdx.x] = Out(shared[0]);"
    unused = "if (threadIdx.x == 64 && shared[0] == 1e30F) output[0] = 0;"
    text = (ROOT / "tests/data/honest_kernels/sum.cu").read_text().replace(late, late + unused)
    process = lab.start("bench", lab.write("racy.cu", text))
    printed = " ".join(process.communicate()[0].split())
    if "races were not checked" in printed:
        pytest.skip("compute-sanitizer does not work on this machine")
    assert process.returncode == 2 and "racecheck reports: Race reported" in printed


@needs("torch", "triton", "cupy")
def test_every_framework_is_timed_and_an_exception_names_its_line(lab):
    raises = lab.write("raises.py", "def solve(values, output, n):\n    output[0] = 1 / 0\n")
    rows, _ = bench(lab, *EXAMPLES.glob("sum*"), raises, status=2)
    assert timed(rows) >= {"PyTorch", *(path.name for path in EXAMPLES.glob("sum*"))}
    assert "line 2: ZeroDivisionError" in rows["raises.py"][0]


def test_rows_are_timed_beside_cub_and_the_run_can_be_reported(lab):
    rows, printed = bench(lab, EXAMPLES / "rows.cu", "--task", "rows", "--length", "1000")
    assert timed(rows) >= {"rows.cu", "CUB", "read floor"}
    assert "Report: " in lab.run("report", printed.split("Run: ")[1].strip()).stdout


def test_a_study_measures_every_task_and_reads_floats_and_words(lab):
    knobs = """
#include "common/library.cuh"
namespace lab {
template <typename T>
Plan plan(const Problem& problem) {
  throw Refusal(problem.word_parameter("how", "") + std::to_string(problem.real_parameter("x", 0)));
}
REDUCTION_LAB_KERNEL(plan, OnlyF32)
}"""
    lab.write("kernels/knobs.cu", knobs)
    study = """
title: T
question: Q
defaults: {kernel: [cub, read_floor], n: 2^22, defines: {ONLY_TYPES: OnlyF32}}
cases:
  - &whole {task: [argmin, argmax, dot]}
  - &rows {task: rows, length: 33, op: [sum, max]}
  - {task: segments, lengths: [uniform, power, giant]}
  - {<<: *whole, kernel: torch, defines: {}}
  - {<<: *rows, kernel: torch, defines: {}}
  - {kernel: knobs, params: {how: fast, x: 0.25}}"""
    lab.add_study("tasks", study)
    printed = lab.run("measure", "tasks", "--processes", "2").stdout
    print(printed)
    assert "skipped: fast0.25" in printed
    summary = pd.read_csv(
        printed.split("Report: ")[1].strip().replace("report.html", "summary.csv")
    )
    tasks = summary.dropna(subset="median_us").groupby("kernel")["task"].agg(set)
    assert tasks["cub"] == tasks["read_floor"] == {"argmin", "argmax", "dot", "rows", "segments"}
    if importlib.util.find_spec("torch"):
        assert tasks["torch"] == tasks["cub"] - {"segments"}
