"""The one CSV dialect that the project writes and reads."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

# Text that only looks escaped is escaped again, so that reading always undoes writing.
_FORMULA = re.compile(r"'*[=+@\t\r-]")
_NEGATIVE_NUMBER = re.compile(r"-([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_LARGEST_EXACT_INTEGER = 2**53


def to_csv(frame: pd.DataFrame) -> str:
    """Six significant digits, whole numbers in full, and no text that a spreadsheet would run."""
    output = io.StringIO()
    writer = csv.writer(output, lineterminator="\n")
    writer.writerow(cell(name) for name in frame.columns)
    writer.writerows(zip(*(_cells(column) for _, column in frame.items()), strict=True))
    return output.getvalue()


def read_csv(source: str | Path | IO[str], text_columns: Iterable[str] = ()) -> pd.DataFrame:
    """Read a path or an open file. Only an empty cell is missing; in a text column it is ""."""
    as_text = dict.fromkeys(text_columns, str)
    frame = pd.read_csv(
        source, dtype=as_text, keep_default_na=False, na_values=[""], low_memory=False
    )
    frame = frame.rename(columns=_unescaped).fillna(dict.fromkeys(as_text, ""))
    for name in frame.select_dtypes(exclude=["number", "bool"]):
        texts = (value for value in frame[name].unique() if isinstance(value, str))
        if any(text.startswith("'") for text in texts):
            frame[name] = frame[name].map(_unescaped, na_action="ignore")
    return frame


def _cells(column: pd.Series) -> list[str]:
    pairs = zip(column.tolist(), column.isna().tolist(), strict=True)
    return ["" if missing else cell(value) for value, missing in pairs]


def cell(value: object) -> str:
    if isinstance(value, float | np.floating):
        number = float(value)
        whole = number.is_integer() and abs(number) <= _LARGEST_EXACT_INTEGER
        return str(int(number)) if whole else f"{number:.6g}"
    if not isinstance(value, str):
        return str(value)
    runs = _FORMULA.match(value) and not _NEGATIVE_NUMBER.fullmatch(value)
    return f"'{value}" if runs else value


def _unescaped(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
