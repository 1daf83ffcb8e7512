"""From files to rows: limits, decoding, and the choice of reader."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from reduction_lab.core.errors import LabError, at, nearest, progress
from reduction_lab.core.files import encoding_of
from reduction_lab.importing import harnesses, numbers, profiler, samples, store, tables, typed
from reduction_lab.importing.rows import Options, Row, dtype_name, required, unit_name

MAX_FILE_MB = 5
MAX_FILE_LINES = 20_000  # not counting blank ones
MAX_ROWS = 20_000
# A terminal's codes: those that set its title, and then those for colours, the cursor and the bell.
_CODES = r"\x1b[\]k][^\x07\x1b\n]*|\x1b\[[0-?]*[ -/]*[@-~]|\x1b[ -/]*[0-~]|\x07"
_INVISIBLE = re.compile(_CODES + r"|[\ufeff\u200b\x1a]")
_SPELLINGS = {"dtype": dtype_name, "unit": unit_name}


def import_files(
    paths: Sequence[Path], source: str | None = None, rename: Sequence[str] = (), **given: Any
) -> pd.DataFrame:
    """Read every file and keep the rows, or keep nothing. `given` holds the `Options`."""
    if source is not None:
        store.check_source(source)
    stated = {name: text for name in given if (text := " ".join((given[name] or "").split()))}
    for name, text in stated.items():
        with at(f"--{name}"):
            is_count = name == "n" and not text[0].isalpha()
            stated[name] = str(numbers.count(text)) if is_count else _SPELLINGS.get(name, str)(text)
    names = dict(map(_old_and_new, rename))
    rows: list[Row] = []
    for path in paths:
        with at(str(path)):
            options = Options(path.name, **stated, renamed=names, for_a_source=bool(source))
            reader = _rows(_text(path), options)
            if not (found := list(islice(reader, MAX_ROWS + 1 - len(rows)))):
                raise LabError("it holds no timings.")
            cases = [
                r._replace(time_us=0, published=None) for r in found if str(r.n) == stated.get("n")
            ]
            if len(set(cases)) < len(cases) and cases[0].source == "typed table":
                raise LabError("with --n, two rows are the same case. Add a column headed 'n'.")
            if len(rows := rows + found) > MAX_ROWS:
                raise LabError(f"one import is limited to {MAX_ROWS:,} rows. Import it in parts.")
    for name, value in stated.items():
        others = [row.source for row in rows if _stated(row, name) != value]
        # An --n that names an axis is never a row's size.
        if others and not (name == "n" and value[:1].isalpha() and {*others} & {*harnesses.NAMES}):
            progress(f"--{name} was not applied to {len(others)} row(s) that state their own.")
    for old in names.keys() - (kernels := {row.kernel for row in rows}):
        raise LabError(f"--rename: there is no kernel '{old}'. {nearest(old, kernels)}")
    rows = [row._replace(kernel=names.get(row.kernel, row.kernel)) for row in rows]
    table = store.as_table(rows)
    if source is None:
        store.keep(table)
    else:
        store.add_to_source(source, rows)
    return table


def _old_and_new(text: str) -> tuple[str, str]:
    old, _, new = (" ".join(part.split()) for part in text.rpartition("="))
    if not old or not new:
        raise LabError(f"--rename: '{text}' is not OLD=NEW, such as 'Kernel 1=reduce0'.")
    return old, new


def _stated(row: Row, option: str) -> str:
    return (row.published or (0, ""))[1] if option == "unit" else str(getattr(row, option))


def _rows(text: str, options: Options) -> Iterator[Row]:
    lines = text.splitlines()
    if re.match(r'\s*\{\s*"', text):
        try:
            records = list(harnesses.from_json(json.loads(text), options.n))
        except (ValueError, RecursionError, LookupError, TypeError, AttributeError) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else error
            raise LabError(f"not whole NVBench or Google Benchmark JSON: {cause}.") from None
        yield from typed.to_rows(harnesses.with_sizes(records, options), ",", options)
    elif sum(1 for line in lines if line.strip()) > MAX_FILE_LINES:
        raise LabError(f"a file is limited to {MAX_FILE_LINES:,} lines. Import it in parts.")
    elif found := samples.split(lines):
        for run in found:
            yield from samples.read(run, options)
    elif launches := profiler.records(lines):
        required(options.n, "n")
        yield from typed.to_rows(launches, ",", options)
    elif re.search(r"\bBenchmark\s+Time\s+CPU\s+Iterations", text):
        yield from typed.to_rows(
            harnesses.with_sizes([*harnesses.from_text(lines, options.n)], options), ",", options
        )
    else:
        found_tables = list(tables.find(lines))
        of_harnesses = [[*harnesses.from_table(table, options.n)] for table in found_tables]
        harnesses.with_sizes([record for own in of_harnesses for record in own], options)
        for table, own in zip(found_tables, of_harnesses, strict=True):
            records = (
                [r for r in own if "unsized" not in r] if own else [*typed.records(table, options)]
            )
            yield from typed.to_rows(records, table.delimiter, options)


def _text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_MB * 10**6 + 1)
    except OSError as error:
        raise LabError(f"cannot be read: {error.strerror}.") from None
    if len(data) > MAX_FILE_MB * 10**6:
        raise LabError(f"a file is limited to {MAX_FILE_MB} MB. Import it in parts.")
    if not data.strip():
        raise LabError("the file is empty.")
    encoding = encoding_of(re.sub(_CODES.encode(), b"", data))
    if not encoding or "\0" in (text := data.decode(encoding, errors="replace")):
        raise LabError("this is not text. Save it as plain text or CSV, in UTF-8.")
    return re.sub(r"[\xa0\u2009\u202f]", " ", _INVISIBLE.sub("", text))
