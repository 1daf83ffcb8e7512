"""A machine with make-believe GPUs, compiler and driver. Its numbers are for tests only."""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

from synthetic.forked import Forked

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
SNAKEFILE = ROOT / "Snakefile"
COMMAND = [sys.executable, "-m", "reduction_lab"]

STUDY = """
title: Tiny
question: Is reduce1 faster?
defaults: {dtype: i32, block: 256}
cases:
  - {kernel: [reduce0, reduce1], n: [2^20, 2^25]}
claims:
  - id: faster
    says: reduce1 is faster.
    at: {n: 2^25}
    checks: [{effect: reduce0.time / reduce1.time, at_least: 1.03}]
  - id: fewer
    says: reduce1 runs fewer instructions.
    at: {n: 2^25}
    checks: [{effect: reduce0.warp_instructions / reduce1.warp_instructions, at_least: 1.03}]
figures:
  - {name: time, question: "Which is faster?", answered_by: [faster], x: n, log_y: true}
"""


def make_tools(folder):
    """A folder to put on PATH and LD_LIBRARY_PATH."""
    folder.mkdir(parents=True, exist_ok=True)
    # It is NVML too, so a real card on this machine stays out of the tests.
    for name in ("libcuda.so.1", "libnvidia-ml.so.1"):
        library = ["g++", "-shared", "-fPIC", f"-Wl,-soname,{name}", "-o", folder / name]
        subprocess.run([*library, HERE / "libcuda.cpp"], check=True)
    for name in ("nvcc", "cuobjdump"):
        shutil.copy(HERE / name, folder)
    for name in ("cmake", "ninja", "nvdisasm", "ncu", "compute-sanitizer"):
        (folder / name).write_text(
            f'#!/bin/sh\nexec "{sys.executable}" -IS "{HERE / "programs.py"}" {name} "$@"\n'
        )
        (folder / name).chmod(0o755)
    # The tests' runs come from a clean commit, whatever is being edited here.
    (folder / "git").write_text(
        '#!/bin/sh\n[ "$1" = --no-optional-locks ] || exec ' + f'"{shutil.which("git")}" "$@"\n'
        '[ "$2" = status ] || echo abc1234\n'
    )
    (folder / "git").chmod(0o755)
    # A Python with no framework. As the host of the driver, it runs the stand-in's.
    (folder / "host").write_text(
        '#!/bin/sh\n[ "$1" != -c ] && export SYNTHETIC_SCRIPT="$1" && shift && exec "$@"\n'
    )
    (folder / "host").chmod(0o755)
    # The system's headers would take most of a test's time.
    (folder / "cxx").write_text('#!/bin/sh\nexec g++ -nostdinc "$@"\n')
    (folder / "cxx").chmod(0o755)
    for part in ("cub", "thrust", "cuda"):
        (folder / "cccl" / part).mkdir(parents=True, exist_ok=True)
    (folder / "include/nlohmann").mkdir(parents=True, exist_ok=True)
    (folder / "include/nlohmann/json.hpp").touch()
    (folder / "cccl/cub/version.cuh").write_text("#define CUB_VERSION 990000\n")
    return folder


class Machine:
    def __init__(self, tools, workspace):
        self.workspace = workspace
        self.log = workspace.parent / f"{workspace.name}.launches"
        self.command = COMMAND
        self.forks = bool(tools)
        workspace.mkdir(parents=True, exist_ok=True)
        self.environment = os.environ | {
            "PYTHONPATH": os.pathsep.join([str(ROOT / "analysis"), os.getenv("PYTHONPATH", "")]),
            "REDUCTION_LAB_WORKSPACE": str(workspace),
        }
        if tools:
            self.environment |= {
                "PATH": f"{tools}:{os.environ['PATH']}",
                "LD_LIBRARY_PATH": str(tools),
                "CUDACXX": str(tools / "nvcc"),
                "CXX": str(tools / "cxx"),
                "CMAKE_PREFIX_PATH": str(tools),
                "REDUCTION_LAB_LOCKS": str(workspace.parent),
                "REDUCTION_LAB_CCCL": str(tools / "cccl"),
                "REDUCTION_LAB_PYTHON": str(tools / "host"),
                "SYNTHETIC_LOG": str(self.log),
                "SYNTHETIC_GATE": str(workspace / "gates"),
            }

    def add_kernel(self, code, name="mine"):
        """With a study of its own."""
        self.write(f"kernels/{name}.cu", f"// Mine.\n{code}\n")
        self.add_study(name, STUDY.replace("reduce1", name))

    def start_held(self, step, *arguments, **variables):
        """The driver waits at that mode and seed for as long as the returned file exists."""
        gate = self.write(f"gates/{step}", "")
        process = self.start(*arguments, **variables)
        while not gate.with_name("held").exists():
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.05)
        return process, gate

    def write(self, relative, text):
        path = self.workspace / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def add_study(self, name="tiny", text=STUDY):
        return self.write(f"experiments/studies/{name}.yaml", text)

    def start(self, *arguments, **variables):
        if self.forks and self.command == COMMAND:
            return Forked([*map(str, arguments)], self.workspace, self.environment | variables)
        return subprocess.Popen(
            [*self.command, *map(str, arguments)],
            cwd=self.workspace,
            env=self.environment | variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            # A shell's background job ignores Ctrl-C, and its children would inherit that.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )

    def run(self, *arguments, status=0, **variables):
        process = self.start(*arguments, **variables)
        out, err = process.communicate(timeout=900)
        assert process.returncode == status, out + err
        assert "Traceback" not in err, err
        return subprocess.CompletedProcess(arguments, status, out, err)

    def snakemake(self, *arguments, **options):
        """Plain Snakemake in place of the command."""
        own, self.command = self.command, [sys.executable, "-m", "snakemake", "-s", SNAKEFILE]
        try:
            return self.run(*arguments, **options)
        finally:
            self.command = own

    def runs(self):
        return sorted(path.parent for path in self.workspace.glob("results/*/*/manifest.json"))

    def manifest(self, run=None):
        return json.loads(((run or self.runs()[-1]) / "manifest.json").read_text())

    def launches(self, *modes):
        """What the driver was asked to do, in order."""
        lines = self.log.read_text().splitlines() if self.log.exists() else []
        return [entry for entry in map(json.loads, lines) if entry["mode"] in (modes or ["time"])]
