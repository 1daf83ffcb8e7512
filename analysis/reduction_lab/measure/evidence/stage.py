"""What the evidence stages share."""

from pathlib import Path

from reduction_lab.machine.toolchain import Toolchain, find_tool


class Unavailable(Exception):
    """The tool is missing or was refused. The message has the remedy, and is stored."""


def require_tool(name: str, toolchain: Toolchain | None, package: str) -> Path:
    if path := find_tool(name, toolchain):
        return path
    raise Unavailable(f"{name} was not found. Install {package}, put it on PATH and measure again.")
