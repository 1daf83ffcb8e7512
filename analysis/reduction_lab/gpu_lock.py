"""One job at a time on a card, whoever started it and from wherever."""

import contextlib
import os
from collections.abc import Iterator
from pathlib import Path

import filelock

from reduction_lab.device import Device
from reduction_lab.errors import progress


@contextlib.contextmanager
def hold(device: Device) -> Iterator[None]:
    """The kernel drops the lock when its holder dies, so a kill leaves nothing to remove."""
    # Not TMPDIR, which differs between users and between jobs on one node.
    folder = Path(os.environ.get("REDUCTION_LAB_LOCKS", "/tmp"))
    lock = filelock.FileLock(folder / f"reduction-lab-{device.uuid}.lock", mode=0o666)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        progress(
            f"Waiting: another Reduction Lab job is using {device.name} (GPU {device.ordinal})."
        )
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
