"""Running the benchmark binary, and reading what it wrote."""

import contextlib
import ctypes
import dataclasses
import json
import os
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from reduction_lab.core import locations
from reduction_lab.core.device import Device
from reduction_lab.measure import bindings, python_host
from reduction_lab.measure.compiling import Build
from reduction_lab.measure.planning import Entry
from reduction_lab.measure.programs import Programs

PR_SET_PDEATHSIG = 1
POLL_S = 0.1
TURNS = "REDUCTION_LAB_TURNS"  # see experiments/harness/driver/turns.hpp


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


@dataclasses.dataclass
class Running:
    process: subprocess.Popen[bytes]
    turns: socket.socket
    folder: Path
    first_case: str
    timeout_s: float
    is_late: bool = False

    def wait(self, poll: Callable[[], None] = lambda: None) -> None:
        """Until the process hands over its turn, or ends."""
        deadline = time.monotonic() + self.timeout_s
        while self.process.poll() is None:
            if time.monotonic() > deadline:
                self.is_late = True
                self.process.kill()
            with contextlib.suppress(TimeoutError, ConnectionError, subprocess.TimeoutExpired):
                if self.turns.recv(1):
                    return
                self.process.wait(POLL_S)
            poll()

    def proceed(self) -> None:
        with contextlib.suppress(ConnectionError):
            self.turns.send(b".")

    def result(self) -> Finished:
        if self.process.returncode == -signal.SIGINT:  # Ctrl-C is no fault of the kernel's
            raise KeyboardInterrupt
        said, entered, benchmarks = (
            file.read_text(errors="replace") if (file := self.folder / name).exists() else ""
            for name in ("log", "outcomes.case", "out.json")
        )
        if self.is_late:
            said += f"\n{self.first_case}: not done after {self.timeout_s:g} s"
        status, outcomes = self.process.returncode or 0, _whole(self.folder / "outcomes")
        return Finished(status, said, outcomes, benchmarks, *entered.split("\n")[:2])


@dataclasses.dataclass(frozen=True)
class Driver:
    programs: Programs
    device: Device
    log: Path = Path(os.devnull)
    exclusive: bool = False
    """Whether the card takes only one process at a time."""

    @property
    def build(self) -> Build:
        return self.programs.build

    @property
    def is_roomy(self) -> bool:
        """Whether the card has memory for many processes."""
        return not self.exclusive and self.device.memory_bytes >= 2**35

    def run(
        self,
        mode: str,
        cases: Sequence[Entry],
        seed: int,
        tool: Sequence[str | Path] = (),
        timeout_s: float = 3600,
    ) -> Finished:
        with self.start(mode, cases, seed, tool, timeout_s) as running:
            running.wait()
            return running.result()

    @contextlib.contextmanager
    def start(
        self,
        mode: str,
        cases: Sequence[Entry],
        seed: int,
        tool: Sequence[str | Path] = (),
        timeout_s: float = 3600,
    ) -> Iterator[Running]:
        """In the mode `time` it waits for its turn after loading, and again when it is done."""
        ours, theirs = socket.socketpair()
        with ours, theirs, tempfile.TemporaryDirectory(dir=self.build.folder) as scratch:
            folder = Path(scratch)
            modules = {case["module"]: self.programs.named(case["module"]) for case in cases}
            (folder / "plan").write_text(json.dumps(bindings.located([*cases], modules)))
            command: list[str | Path] = [*tool, self.programs.driver]
            if any(name.endswith(".py") for name in modules):
                hosted = self.programs.hosted_driver
                command[-1:] = python_host.program(), python_host.SCRIPT, hosted
            command += [mode, folder / "plan", folder / "outcomes"]
            command += [str(self.device.ordinal), str(seed)]
            given = python_host.environment().items()
            environment = {k: v for k, v in given if not k.startswith("BENCHMARK_")}
            if mode == "time":
                command += [f"--benchmark_out={folder}/out.json", "--benchmark_out_format=json"]
                environment[TURNS] = str(theirs.fileno())
            with (folder / "log").open("wb") as output:
                process = subprocess.Popen(
                    command,
                    cwd=locations.workspace(),
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.DEVNULL if mode == "time" else output,
                    stderr=output,
                    env=environment,
                    pass_fds=[theirs.fileno()],
                    preexec_fn=_die_with_parent,
                )
            theirs.close()
            ours.settimeout(POLL_S)
            try:
                yield Running(process, ours, folder, cases[0]["case"], timeout_s)
            finally:
                process.kill()
                process.wait()
                with self.log.open("ab") as kept:
                    kept.write((folder / "log").read_bytes())


def _whole(path: Path) -> list[Entry] | None:
    try:
        return list(json.loads(path.read_bytes()))
    except (FileNotFoundError, json.JSONDecodeError):
        return None


_LIBC = ctypes.CDLL(None)


def _die_with_parent() -> None:
    """An orphan would go on using the card after its lock has gone."""
    _LIBC.prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
