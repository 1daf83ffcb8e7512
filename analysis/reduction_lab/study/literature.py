"""Other people's published figures, and the sources that studies cite."""

import csv
import functools
import io
import re
from typing import Any

import pydantic
import yaml
from pydantic import PositiveFloat

from reduction_lab.core import locations
from reduction_lab.core.errors import LabError
from reduction_lab.core.files import decode

SETTING = ("kernel", "dtype", "n", "block", "grid")
FOLDER = locations.PROJECT / "experiments/literature"
Row = dict[str, Any]


class Published(pydantic.BaseModel):
    source: str
    device: str
    kernel: str
    dtype: str | None = None
    n: int | None = None
    block: int | None = None
    grid: int | None = None
    metric: str
    value: pydantic.FiniteFloat
    unit: str
    peak_gb_per_s: PositiveFloat | None = None


@functools.cache
def published_rows() -> list[Row]:
    """Without the empty cells. Whatever a spreadsheet has made ambiguous is refused."""
    text = decode((FOLDER / "numbers.csv").read_bytes())
    delimiter = max(",;\t", key=text.partition("\n")[0].count)
    header, *lines = list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)) or [[]]
    header = ["_".join(re.findall(r"[a-z0-9]+", name.lower())) for name in header]
    rows = []
    for number, line in enumerate(lines, start=2):
        cells = {k: v.strip() for k, v in zip(header, line, strict=False)}
        try:
            if given := {column: cell for column, cell in cells.items() if cell}:
                rows.append(Published.model_validate(given).model_dump(exclude_none=True))
        except pydantic.ValidationError as error:
            first = error.errors()[0]
            raise LabError(
                f"experiments/literature/numbers.csv, row {number}, column {first['loc'][0]}: "
                f"{first['msg']}. Row 1 names the columns; numbers are written in full, as 1234.5."
            ) from None
    return rows


@functools.cache
def references() -> dict[str, str]:
    return dict(yaml.safe_load((FOLDER / "sources.yaml").read_bytes()))


@functools.cache
def card_limits() -> dict[str, Row]:
    return dict(yaml.safe_load((FOLDER / "cards.yaml").read_bytes()))
