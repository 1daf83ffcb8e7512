"""The kernels' own sources on the CPU executor, under AddressSanitizer and UBSan."""

import concurrent.futures
import os
import re
import subprocess

import pytest

from mutants import edited
from reduction_lab.measure.cpu.building import SANITIZED, CpuBuild
from reduction_lab.study import kernel_files
from synthetic import ROOT

pytestmark = pytest.mark.kernels
BUILD = CpuBuild(SANITIZED)
FILES = kernel_files.by_name()
RUNNER = ROOT / "tests/cpu/any_kernel.cpp"
# These call libraries that only nvcc can compile, or measure the hardware and compute nothing.
ELSEWHERE = ("baselines", "limits", "tuned")
TEACHING = [k for k in kernel_files.in_cuda() if FILES[k].parent.name not in ELSEWHERE]
PROBES = [kernel for kernel in TEACHING if kernel.startswith("probe_")]
IN_LOCKSTEP = ["reduce4_legacy", "reduce4_early_return"]  # published, and labelled undefined
# With the least number of results that each checks.
LIBRARY = {
    "tensor_sums": 50000, "tensor_extremes": 50000, "whole_arrays": 800, "rows_and_segments": 50000,
    "package_gradients": 400000, "package_reducers": 15000,
}  # fmt: skip
ASAN = {"ASAN_OPTIONS": "detect_leaks=0:detect_stack_use_after_return=0"}

BARRIER = "    __syncthreads();\n"
MISTAKES = {
    "a bound that is one too high": ("reduce6", "i < n;", "i <= n;", "heap-buffer-overflow"),
    "a bound that drops the tail": ("reduce6", "i < n;", "i + Block < n;", "wrong: "),
    "a tree that ends early": ("reduce2", "stride > 0", "stride > 1", "wrong: "),
    "a stride that skips blocks": ("reduce6", "gridDim.x * 2", "gridDim.x * 4", "wrong: "),
    "a stride past shared memory": ("reduce2", "blockDim.x / 2", "blockDim.x", "overflow|wrong"),
    "a missing barrier in the tree": ("reduce2", BARRIER, "", "wrong: "),
    "a missing barrier before a flag": ("threadfence", "  __syncthreads();\n", "", "wrong|bool"),
    "a missing warp barrier": (
        "warp_shared",
        "= value;\n      __syncwarp();",
        "= value;",
        "wrong: ",
    ),
    "a ticket that is not reset": (
        "threadfence",
        "(ticket, gridDim.x - 1)",
        "(ticket, ~0U)",
        "wrong",
    ),
    "barriers that cross": (
        "probe_crossed_barriers",
        'throw Refusal("never launched: no deadline could end it");',
        'return plan_probe({}, probe, kProbeThreads, Defined::no, "");',
        "deadlock: its threads wait at different barriers",
    ),
}


def run(*sources):
    program = BUILD.program(*sources)
    return subprocess.run([program], env=os.environ | ASAN, capture_output=True, text=True)


@pytest.fixture(scope="module")
def runs(request):
    """Everything that the chosen tests need is started at once, on every core."""
    chosen = {item.callspec.id for item in request.session.items if hasattr(item, "callspec")}
    programs = {name: [ROOT / f"tests/cpu/{name}.cu"] for name in LIBRARY}
    programs |= {kernel: [FILES[kernel], RUNNER] for kernel in TEACHING}
    with concurrent.futures.ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        yield {name: pool.submit(run, *programs[name]) for name in programs if name in chosen}
        pool.shutdown(cancel_futures=True)


def printed(runs, name):
    done = runs[name].result()
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


@pytest.mark.parametrize(
    "kernel", [kernel for kernel in TEACHING if kernel not in PROBES + IN_LOCKSTEP]
)
def test_a_teaching_kernel_is_right(runs, kernel):
    words = printed(runs, kernel)
    assert set(words) == {"ok"} if kernel.startswith("work_") else int(words[0]) >= 250


@pytest.mark.parametrize("kernel", IN_LOCKSTEP)
def test_a_kernel_that_needs_its_lanes_in_lockstep_is_caught(runs, kernel):
    done = runs[kernel].result()
    assert done.returncode == 1 and done.stderr.startswith("wrong: ")


@pytest.mark.parametrize("name", LIBRARY)
def test_the_librarys_calls_are_right(runs, name):
    assert int(printed(runs, name)[0]) >= LIBRARY[name]


@pytest.mark.parametrize("probe", PROBES)
def test_a_probe_ends_as_it_did_on_the_gpu(runs, quoted, probe):
    results = (result for result in quoted if result.name == "early_return")
    on_gpus = {
        row["status"] for r in results for case, row in r.rows.items() if case.kernel == probe
    }
    assert set(printed(runs, probe) or ["skipped"]) == on_gpus


def test_every_call_of_the_library_is_made():
    sources = [*ROOT.glob("tests/cpu/*.cu"), *ROOT.glob("tests/tensors/*")]
    made = "".join(source.read_text() for source in sources)
    made = made.replace("ONE_OUTPUT(", "DeviceTensorReduce::")
    for header in ("reduce", "segmented_reduce", "tensor_reduce"):
        declared = (ROOT / f"kernels/include/reduction_lab/{header}.cuh").read_text()
        owner = re.search(r"struct (Device\w+)", declared)[1]
        calls = set(re.findall(r"\[\[nodiscard\]\] static \S+\s+(\w+)\(", declared))
        assert calls and calls <= set(re.findall(rf"{owner}::(\w+)", made))


@pytest.mark.parametrize("mistake", MISTAKES)
def test_a_planted_mistake_is_caught(tmp_path, mistake):
    kernel, old, new, message = MISTAKES[mistake]
    (planted := tmp_path / "planted.cu").write_text(edited(FILES[kernel].read_text(), old, new))
    done = run(planted, RUNNER)
    assert done.returncode == 1 and re.search(message, done.stderr), done.stderr
