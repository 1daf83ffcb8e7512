"""Nsight Compute's details page, as text or as CSV. Each profiled launch gives a row."""

import csv
import math
import re
from collections.abc import Iterator

from reduction_lab.importing.rows import Record

NAME = "Nsight Compute"
_DURATION = r"Duration|gpu__time_duration\.(?:sum|avg)"
_SHAPE = r"\(\d{1,10}, ?\d{1,10}, ?\d{1,10}\)"
_LAUNCH = re.compile(rf"(.+?)(?: ({_SHAPE})x({_SHAPE}))?,(?: [^,]+,)? Context \d+, Stream \d+")
_CSV_COLUMNS = {"Kernel Name", "Metric Name", "Metric Unit", "Metric Value"}


def records(lines: list[str]) -> list[Record]:
    """Nothing for text that is not the profiler's."""
    return [*_from_text(lines)] or [*_from_csv(lines)]


def _from_text(lines: list[str]) -> Iterator[Record]:
    launch = None
    for number, line in enumerate(lines, 1):
        text = " ".join(line[:2000].split())
        if ", Context " in text:
            launch = _LAUNCH.match(text)
        elif launch and (duration := re.fullmatch(rf"(?:{_DURATION}) (\S+) (\S+)", text)):
            yield _record(number, *launch.groups(""), *duration.groups())


def _from_csv(lines: list[str]) -> Iterator[Record]:
    start = next((i for i, line in enumerate(lines) if "Metric Value" in line), len(lines))
    table = csv.DictReader(lines[start:], restval="")
    for row in table if set(table.fieldnames or []) >= _CSV_COLUMNS else []:
        if re.fullmatch(_DURATION, row["Metric Name"]):
            launch = (row["Kernel Name"], row.get("Grid Size", ""), row.get("Block Size", ""))
            yield _record(start + table.line_num, *launch, row["Metric Unit"], row["Metric Value"])


def _record(line: int, signature: str, grid: str, block: str, unit: str, time: str) -> Record:
    def product(shape: str) -> str:
        return str(math.prod(map(int, re.findall(r"\d+", shape)))) if shape else ""

    kernel = re.sub(r"^void |\([^()]*\)$", "", signature)
    timing = {"kernel": kernel, "grid": product(grid), "block": product(block), "time": time}
    return timing | {"unit": unit, "place": f"line {line}", "source": NAME}
