"""Keeping imported rows: in a CSV file of their own, or in a source that studies can cite."""

import re
from pathlib import Path

import pandas as pd

from reduction_lab.core import files, locations, locks, tables, units
from reduction_lab.core.errors import LabError, progress
from reduction_lab.importing.rows import Row
from reduction_lab.study import literature

_COLUMNS = ["device", "kernel", "n", "block", "time_us", "dtype", "grid", "source"]
_TYPES = {"n": "Int64", "block": "Int64", "grid": "Int64", "time_us": "float64"}
_FIRST = ("device", *literature.SETTING)
_LAST = ("metric", "value", "unit")


def as_table(rows: list[Row]) -> pd.DataFrame:
    """A parameter goes into the kernel's name, so that no two cases merge."""
    names = [" ".join([row.kernel, *map("=".join, row.parameters)]) for row in rows]
    return pd.DataFrame(rows).assign(kernel=names)[_COLUMNS].astype(_TYPES)


def keep(frame: pd.DataFrame) -> None:
    text = tables.to_csv(frame)
    path = locations.results_folder() / "imports" / f"{files.digest(text)}.csv"
    files.write_atomically(path, text)
    progress(f"Kept {len(frame)} row(s) in {path}. Delete that file to undo the import.")


def imported_numbers() -> pd.DataFrame:
    """Everything kept so far. A number that was imported twice appears once."""
    paths = sorted((locations.results_folder() / "imports").glob("[!.]*.csv"))
    frames = [_load(path) for path in paths] or [pd.DataFrame(columns=_COLUMNS).astype(_TYPES)]
    return pd.concat(frames).drop_duplicates(set(_COLUMNS) - {"source"}, ignore_index=True)


def _load(path: Path) -> pd.DataFrame:
    try:
        return tables.read_csv(path, set(_COLUMNS) - set(_TYPES))[_COLUMNS].astype(_TYPES)
    except (OSError, ValueError, KeyError, TypeError):
        raise LabError(f"{path} is damaged. Delete it and import its source again.") from None


def check_source(source: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9_-]{0,63}", source) or source in ("ours", "numbers"):
        rule = "lower-case letters, digits, hyphens and underscores"
        raise LabError(f"'{source}' cannot name a source. Use {rule}, but not 'ours' or 'numbers'.")


def _as_published(row: Row) -> literature.Row:
    value, unit = row.published or (row.time_us, "us")
    cells = {column: getattr(row, column) for column in _FIRST if getattr(row, column)}
    metric = "time" if unit in units.MICROSECONDS else "throughput"
    figure = {"metric": metric, "value": value, "unit": units.AS_WRITTEN[unit]}
    parameters = {literature.column_name(name): cell for name, cell in row.parameters}
    if taken := parameters.keys() & literature.Published.model_fields.keys():
        raise LabError(f"a source cannot have a parameter named '{min(taken)}'. Rename it.")
    return cells | figure | {"parameters": parameters}


def _case(row: literature.Row) -> dict[str, object]:
    return {**{column: row[column] for column in _FIRST if column in row}, **row["parameters"]}


def _figure(row: literature.Row) -> str:
    return f"{row['value']:.12g} {row['unit']}"


def add_to_source(source: str, rows: list[Row]) -> None:
    """A figure that the source already has is passed over, and a different one is refused."""
    file = locations.workspace() / literature.FOLDER / f"{source}.csv"
    new = list(map(_as_published, rows))
    columns = [*_FIRST, *dict.fromkeys(name for row in new for name in row["parameters"])]
    with locks.hold(locations.build_folder() / "sources.lock", "the sources"):
        known: dict[tuple[object, ...], set[str]] = {}  # a user's notes do not make another case
        for row in literature.published_rows():
            if row["source"] == source and literature.is_speed(row):
                known.setdefault(tuple(map(_case(row).get, columns)), set()).add(_figure(row))
        added = []
        for row in new:
            if not (figures := known.setdefault(tuple(map(_case(row).get, columns)), set())):
                figures.add(_figure(row))
                added.append(_case(row) | {column: row[column] for column in _LAST})
            elif _figure(row) not in figures:
                case = ", ".join(f"{name}={value}" for name, value in sorted(_case(row).items()))
                raise LabError(
                    f"the source '{source}' would have two figures for {case}. "
                    "Remove one, or add a column that tells them apart."
                )
        if added:
            used = [name for name in [*columns, *_LAST] if any(name in row for row in added)]
            literature.append(file, used, [row | {"source": source} for row in added])
    progress(f"Added {len(added)} row(s) to {file}.")
