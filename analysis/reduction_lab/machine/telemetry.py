"""What NVML says of a card. Whatever it cannot answer stays empty, and the run goes on."""

import contextlib
import warnings
from collections.abc import Callable
from typing import Any

import pynvml
from pydantic import BaseModel

POWER_CAP = "software power cap"
THROTTLE_REASONS = {  # idling and application clocks are not throttling
    0x04: POWER_CAP,
    0x08: "hardware slowdown",
    0x20: "software thermal slowdown",
    0x40: "hardware thermal slowdown",
    0x80: "power brake",
}


class Conditions(BaseModel):
    """The state of the card around one benchmark process."""

    sm_clock_mhz: int | None = None
    memory_clock_mhz: int | None = None
    temperature_c: int | None = None
    throttle_reasons: list[str] = []
    other_processes: int | None = None

    @property
    def slowdowns(self) -> set[str]:
        """A card at its own power limit runs as it always does, so that is not one."""
        return {*self.throttle_reasons} - {POWER_CAP}

    @property
    def is_disturbed(self) -> bool:
        return bool(self.slowdowns or self.other_processes)


def _ask(question: Callable[..., Any], *arguments: Any) -> Any:
    with contextlib.suppress(pynvml.NVMLError, pynvml.NVMLLibraryMismatchError):
        return question(*arguments)
    return None


def driver_version() -> str:
    _ask(pynvml.nvmlInit)
    return str(_ask(pynvml.nvmlSystemGetDriverVersion) or "")


def _asker(uuid: str) -> Callable[..., Any]:
    _ask(pynvml.nvmlInit)
    by_uuid = pynvml.nvmlDeviceGetHandleByUUID
    handle = _ask(by_uuid, f"GPU-{uuid}") or _ask(by_uuid, f"MIG-{uuid}")
    return lambda question, *arguments: _ask(question, handle, *arguments) if handle else None


def limits(uuid: str) -> dict[str, int]:
    """What an administrator can set."""
    query, clock = _asker(uuid), pynvml.nvmlDeviceGetApplicationsClock
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        found = {
            "power_mw": query(pynvml.nvmlDeviceGetPowerManagementLimit),
            "sm_clock_mhz": query(clock, pynvml.NVML_CLOCK_SM),
            "memory_clock_mhz": query(clock, pynvml.NVML_CLOCK_MEM),
        }
    return {name: value for name, value in found.items() if value}


class Monitor:
    """Made before the benchmark's processes start, so that it can tell them from other people's."""

    def __init__(self, uuid: str, already_ours: int = 0) -> None:
        self._query = _asker(uuid)
        seen = self._count_processes() or 0
        ours = already_ours if seen >= already_ours else min(seen, 1)  # see `have_started`
        self._others, self._own = seen - ours, 1

    def _count_processes(self) -> int | None:
        processes = self._query(pynvml.nvmlDeviceGetComputeRunningProcesses)
        return None if processes is None else len(processes)

    def have_started(self, processes: int) -> None:
        """NVML may see all of a sandbox's processes as one."""
        added = (self._count_processes() or 0) - self._others
        self._own = min(processes, max(added, 1))

    def sample(self, seen: Conditions) -> None:
        """Called while the benchmark runs. Keeps every throttle reason and the latest clocks.

        Once the card has been throttled, it keeps the lowest SM clock under any throttling.
        """
        mask = self._query(pynvml.nvmlDeviceGetCurrentClocksThrottleReasons) or 0
        active = {reason for bit, reason in THROTTLE_REASONS.items() if mask & bit}
        clock = self._query(pynvml.nvmlDeviceGetClockInfo, pynvml.NVML_CLOCK_SM)
        if not seen.throttle_reasons:
            seen.sm_clock_mhz = clock
        elif active and clock:
            seen.sm_clock_mhz = min(seen.sm_clock_mhz or clock, clock)
        seen.memory_clock_mhz = self._query(pynvml.nvmlDeviceGetClockInfo, pynvml.NVML_CLOCK_MEM)
        seen.temperature_c = self._query(
            pynvml.nvmlDeviceGetTemperature, pynvml.NVML_TEMPERATURE_GPU
        )
        seen.throttle_reasons = sorted(active.union(seen.throttle_reasons))
        if (count := self._count_processes()) is not None:
            known = max(seen.other_processes or 0, self._others)
            seen.other_processes = max(known, count - self._own)
