"""The GPUs that CUDA itself can see.

The driver is asked directly, so CUDA_VISIBLE_DEVICES and MIG slices look here exactly as they
do to the benchmark, and nothing has to be compiled first.
"""

import ctypes
import re
import uuid
from typing import Any

from pydantic import BaseModel, ConfigDict

from reduction_lab.errors import LabError

NO_DEVICE = 100
ATTRIBUTES = {  # CUdevice_attribute
    "sm_count": 16,
    "memory_khz": 36,
    "bus_bits": 37,
    "l2_bytes": 38,
    "threads_per_sm": 39,
    "major": 75,
    "minor": 76,
    "blocks_per_sm": 106,
}


class Device(BaseModel):
    model_config = ConfigDict(frozen=True)

    ordinal: int
    uuid: str
    name: str
    architecture: int
    sm_count: int
    l2_bytes: int
    memory_bytes: int
    threads_per_sm: int
    blocks_per_sm: int
    peak_gb_per_s: float
    driver_cuda: tuple[int, int]

    @property
    def slug(self) -> str:
        return slug(self.name)


def slug(name: str) -> str:
    words = re.findall(r"[a-z0-9]+", name.lower())
    return "-".join(word for word in words if word != "nvidia") or "gpu"


def visible_devices() -> list[Device]:
    try:
        driver = ctypes.CDLL("libcuda.so.1")
    except OSError:
        raise LabError(
            "No GPU: the NVIDIA driver (libcuda.so.1) is not installed. "
            "Install it, or measure on a machine that has one."
        ) from None
    _call(driver, "cuInit", 0)
    return [_describe(driver, index) for index in range(_integer(driver, "cuDeviceGetCount"))]


def choose_devices(wanted: list[str]) -> list[Device]:
    """Cards by CUDA ordinal or by the start of a UUID, or `all`. The first card by default."""
    devices = visible_devices()
    if wanted == ["all"]:
        return devices
    chosen = []
    for name in wanted or ["0"]:
        prefix = name.removeprefix("GPU-").removeprefix("MIG-")
        by_ordinal = name.isdigit() and len(name) < 4
        matches = [
            device
            for device in devices
            if (device.ordinal == int(name) if by_ordinal else device.uuid.startswith(prefix))
        ]
        if len(matches) != 1:
            listing = "; ".join(f"{d.ordinal}: {d.name} (GPU-{d.uuid})" for d in devices)
            raise LabError(f"'{name}' does not name one visible GPU. Choose from {listing}.")
        chosen += matches
    return list(dict.fromkeys(chosen))


def _call(driver: ctypes.CDLL, function: str, *arguments: Any) -> None:
    status = getattr(driver, function)(*arguments)
    if status == NO_DEVICE:
        raise LabError("No GPU: the driver sees none. Check nvidia-smi and CUDA_VISIBLE_DEVICES.")
    if status:
        raise LabError(f"No usable GPU: {function} gave CUDA error {status}. Check nvidia-smi.")


def _integer(driver: ctypes.CDLL, function: str, *arguments: Any) -> int:
    value = ctypes.c_int()
    _call(driver, function, ctypes.byref(value), *arguments)
    return value.value


def _describe(driver: ctypes.CDLL, ordinal: int) -> Device:
    handle = _integer(driver, "cuDeviceGet", ordinal)
    name, identity = ctypes.create_string_buffer(256), ctypes.create_string_buffer(16)
    memory = ctypes.c_size_t()
    _call(driver, "cuDeviceGetName", name, len(name), handle)
    # Only the second version tells a MIG slice from its parent card.
    get_uuid = "cuDeviceGetUuid_v2" if hasattr(driver, "cuDeviceGetUuid_v2") else "cuDeviceGetUuid"
    _call(driver, get_uuid, identity, handle)
    _call(driver, "cuDeviceTotalMem_v2", ctypes.byref(memory), handle)
    facts = {
        fact: _integer(driver, "cuDeviceGetAttribute", attribute, handle)
        for fact, attribute in ATTRIBUTES.items()
    }
    version = _integer(driver, "cuDriverGetVersion")
    return Device(
        ordinal=ordinal,
        uuid=str(uuid.UUID(bytes=identity.raw)),
        name=name.value.decode(errors="replace"),
        architecture=facts["major"] * 10 + facts["minor"],
        sm_count=facts["sm_count"],
        l2_bytes=facts["l2_bytes"],
        memory_bytes=memory.value,
        threads_per_sm=facts["threads_per_sm"],
        blocks_per_sm=facts["blocks_per_sm"],
        peak_gb_per_s=round(2 * facts["memory_khz"] * facts["bus_bits"] / 8e6, 1),
        driver_cuda=(version // 1000, version % 1000 // 10),
    )
