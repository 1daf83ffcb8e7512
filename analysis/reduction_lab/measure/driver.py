"""Running the benchmark binary once, and reading what it wrote."""

import ctypes
import dataclasses
import json
import os
import signal
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from reduction_lab.core.device import Device
from reduction_lab.measure import bindings, python_host
from reduction_lab.measure.compiling import Build
from reduction_lab.measure.planning import Entry

PR_SET_PDEATHSIG = 1
POLL_S = 0.1


@dataclasses.dataclass(frozen=True)
class Finished:
    exit_status: int
    output: str
    outcomes: list[Entry] | None
    benchmarks: str
    case: str = ""
    """The last that the driver entered."""
    step: str = ""
    """Where the size sweep was, such as `at n=255`. It is empty outside the sweep."""

    def last_words(self) -> str:
        return f"{self.case}: {self.reason()}" if self.case else self.reason()

    def reason(self) -> str:
        """Why the driver ended, without the name of the case."""
        return f"{self.step}: {self._error()}" if self.step else self._error()

    def _error(self) -> str:
        last = (self.output.strip().splitlines() or [""])[-1]
        if not self.case:
            return last or f"the driver ended with status {self.exit_status}"
        if last.startswith(f"{self.case}: "):
            return last.removeprefix(f"{self.case}: ")
        if self.exit_status < 0:
            return str(signal.strsignal(-self.exit_status))
        said = f", after '{last}'" if last else ""
        return f"the process exited with status {self.exit_status}{said}"


@dataclasses.dataclass(frozen=True)
class Driver:
    build: Build
    device: Device
    log: Path = Path(os.devnull)
    exclusive: bool = False
    """Whether the card takes only one process at a time."""

    def run(
        self,
        mode: str,
        cases: Sequence[Entry],
        seed: int,
        *,
        tool: Sequence[str | Path] = (),
        timeout_s: float = 3600,
        while_running: Callable[[], None] = lambda: None,
    ) -> Finished:
        with tempfile.TemporaryDirectory(dir=self.build.folder) as scratch:
            plan, outcomes, benchmarks, log = (
                Path(scratch, name) for name in ("plan", "outcomes", "out.json", "log")
            )
            modules = {name: self.build.module(name) for name in {c["module"] for c in cases}}
            plan.write_text(json.dumps(bindings.located([*cases], modules)))
            command: list[str | Path] = [*tool, self.build.driver]
            if any(case["module"].endswith(".py") for case in cases):
                command[-1:] = python_host.program(), python_host.SCRIPT, self.build.hosted_driver
            command += [mode, plan, outcomes]
            command += [str(self.device.ordinal), str(seed)]
            if mode == "time":
                command += ["--benchmark_enable_random_interleaving=true"]
                command += [f"--benchmark_out={benchmarks}", "--benchmark_out_format=json"]
            environment = python_host.environment().items()
            with log.open("wb") as output:
                process = subprocess.Popen(
                    command,
                    stdout=subprocess.DEVNULL if mode == "time" else output,
                    stderr=output,
                    env={k: v for k, v in environment if not k.startswith("BENCHMARK_")},
                    preexec_fn=_die_with_parent,
                )
                late = not _wait(process, timeout_s, while_running)
            said = log.read_text(errors="replace")
            if process.returncode == -signal.SIGINT:  # Ctrl-C is no fault of the kernel's
                raise KeyboardInterrupt
            with self.log.open("a") as kept:
                kept.write(said)
            entered = outcomes.with_suffix(".case")
            place = entered.read_text(errors="replace").split("\n") if entered.exists() else []
            return Finished(
                process.returncode,
                f"{said}\n{cases[0]['case']}: not done after {timeout_s:g} s" if late else said,
                _whole(outcomes),
                benchmarks.read_text() if benchmarks.exists() else "",
                *place[:2],
            )


def _whole(path: Path) -> list[Entry] | None:
    try:
        return list(json.loads(path.read_bytes()))
    except (FileNotFoundError, json.JSONDecodeError):
        return None


_LIBC = ctypes.CDLL(None)


def _die_with_parent() -> None:
    """An orphan would go on using the card after its lock has gone."""
    _LIBC.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def _wait(process: subprocess.Popen[bytes], timeout_s: float, poll: Callable[[], None]) -> bool:
    try:
        for _ in range(int(timeout_s / POLL_S)):
            try:
                process.wait(POLL_S)
            except subprocess.TimeoutExpired:
                poll()
            else:
                return True
        return False
    finally:
        process.kill()
        process.wait()
