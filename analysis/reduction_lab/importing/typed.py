"""Tables that people type: a timing a row, or a column per kernel. Then records become rows."""

import re
from collections.abc import Iterator

from reduction_lab.core import units
from reduction_lab.core.errors import LabError, at
from reduction_lab.importing import numbers, rows, tables
from reduction_lab.importing.rows import MEASURES, PARAMETER, Options, Record, Row, read_heading
from reduction_lab.study.literature import column_name

MAX_CELLS = 20_000
Body = list[tuple[str, list[str]]]
_COUNTS = ("n", "block", "grid")
_LABEL = re.compile(r"(?i)\W*|name|method|implementation|variant|algorithm|benchmark|版本|内核")
# A column with one of these words holds neither a kernel's times nor a parameter.
_RESULT = (
    r"(?i)[%×]|^(min|max|total|run|id|source)$|\b(std ?(dev)?(?!::)|deviation|err(or)?|diff|ratio"
    r"|speed\w*|gain|vs|relative|noise|p\d+|eff(iciency)?|occupancy|\w*flops?|result|correct|status"
    r"|notes?|comments?|trial|date)\b"
)


def records(table: tables.Table, options: Options) -> Iterator[Record]:
    header, below = table.header, table.body[0][1]
    is_units = any(read_heading(c).unit for c in below) and not re.search(r"\d", "".join(below))
    if is_units and len(below) == len(header):
        pairs = zip(header, below, strict=True)
        header = [
            h if u.strip("-()[]") in ("", read_heading(h).unit) else f"{h} {u}" for h, u in pairs
        ]
        table = table._replace(header=header, body=table.body[1:])
    columns: dict[str, int] = {}
    for index, (role, _, _) in enumerate(map(read_heading, header)):
        if role and columns.setdefault(role, index) != index:
            both = f"'{header[columns[role]]}' and '{header[index]}'"
            raise LabError(f"line {table.line}: {both} both give the {role}. Remove one.")
    if "n" in columns:
        columns.pop("bytes", None)
    said = re.findall(r"(?i)\btim\w+ (?:\w+ )?in (\S+?)[.,:;)*]*(?:\s|$)", table.caption)
    common = {"source": "typed table", "caption": "|".join(filter(rows.known_unit, said))}
    kernels = {}
    if columns.keys().isdisjoint({"kernel", *MEASURES}):
        with at(f"line {table.line}"):
            kernels = _kernel_columns(header, bool(common["caption"] or options.unit), options)
    none_of = f"line {table.line}: none of '{', '.join(filter(None, header))}' is"
    if not kernels and columns.keys().isdisjoint(MEASURES):
        return options.note(f"{none_of} a timing. Head one like 'time (ms)', or give --unit.")
    if columns.keys().isdisjoint({"n", "bytes"}) and not options.n:
        raise LabError(f"{none_of} the number of elements. Head that column 'n', or give --n.")
    if len(kernels) * len(table.body) > MAX_CELLS:
        raise LabError(f"a table is limited to {MAX_CELLS:,} timings. Import it in parts.")
    body = list(table.rows(max([*columns.values(), *kernels]) + 1))
    # Bare numbers under a vague heading may only count the rows.
    labels = (i for i, h in enumerate(header) if _LABEL.fullmatch(h) and (h or i == 0))
    label = next((i for i in labels if not any(_cell(c, i).isdigit() for _, c in body)), None)
    if label is not None and not options.kernel and not kernels:
        columns.setdefault("kernel", label)
    columns |= _parameter_columns(header, body, columns, kernels, options.for_a_source)
    if unused := [h for i, h in enumerate(header) if h and i not in [*columns.values(), *kernels]]:
        options.note(f"columns not used: {', '.join(unused)}.")
    common |= {f"{r} heading": header[columns[r]] for r in ("bytes", *MEASURES) if r in columns}
    for place, cells in body:
        record = {"place": place, **common, **{r: _cell(cells, i) for r, i in columns.items()}}
        for i, kernel in kernels.items():
            heading = header[i] if kernel != header[i] else ""  # or its brackets hold no unit
            yield record | {"time": cells[i], "time heading": heading, "kernel": kernel}
        if not kernels:
            yield record


def _cell(cells: list[str], index: int | None) -> str:
    return cells[index] if index is not None and index < len(cells) else ""


def _parameter_columns(
    header: list[str], body: Body, columns: dict[str, int], kernels: dict[int, str], every: bool
) -> dict[str, int]:
    """Of the columns that are not headed like a result: every one, or those that part two rows."""
    key = [index for role, index in columns.items() if role not in MEASURES]
    filled = [cells for _, cells in body if any(cells)]

    def count_cases(indices: list[int]) -> int:
        return len({tuple(_cell(cells, i) for i in indices) for cells in filled})

    found = {}
    for index, heading in enumerate(header):
        role, _, unit = read_heading(heading)
        is_taken = role or rows.known_unit(unit) or index in [*columns.values(), *kernels]
        if is_taken or not (name := column_name(heading)):
            continue
        parts_rows = count_cases([*key, index]) > count_cases(key)
        if not re.search(_RESULT, heading.replace("_", " ")) and (parts_rows or every):
            key.append(index)
            found[PARAMETER + name] = index
    return found


def _kernel_columns(header: list[str], has_unit: bool, options: Options) -> dict[int, str]:
    """Those with a unit, like 'CUB (ms)'. If none has one but the table has, all that are left."""
    free = {
        index: heading
        for index, heading in enumerate(map(read_heading, header))
        if not heading.role and not _LABEL.fullmatch(header[index])
    }
    kernels = {i: own.name for i, own in free.items() if rows.known_unit(own.unit)}
    is_bare = has_unit and not kernels
    kernels = {i: header[i] for i in free} if is_bare else kernels
    for index, name in list(kernels.items()):
        if re.search(_RESULT + "|/", name.replace("_", " ")) and name not in options.renamed:
            del kernels[index]
    # Brackets that differ in every heading describe the kernels. Any others may hold a unit.
    remarks = [free[index].unit for index in kernels]
    if is_bare and not (all(remarks) and len(set(remarks)) == len(remarks) > 1):
        for index, name in kernels.items():
            if free[index].unit and name not in options.renamed:
                raise LabError(
                    f"unknown unit '{free[index].unit}' in '{name}'. Remove that column, or if it "
                    f"holds times, give --rename '{name}={free[index].name}'."
                )
    if len(set(kernels.values())) < len(kernels):
        raise LabError(f"two columns are one kernel's in '{', '.join(header)}'. Keep one.")
    return kernels


def to_rows(found: list[Record], delimiter: str, options: Options) -> Iterator[Row]:
    found = list(map(_with_size_in_bytes, found))
    for size in sorted({r["bytes unit"] for r in found if r.get("bytes")} - {"bytes"}):
        options.note(f"a {size.upper()} is taken as {rows.SIZE_BYTES[size]:,} bytes.")
    figures = {
        _split_unit(r.get(role, ""))[0] for r in found for role in (*_COUNTS, "bytes", *MEASURES)
    }
    mark, skipped = numbers.decimal_mark(figures, delimiter), []
    for record in found:
        measure = next((role for role in MEASURES if record.get(role)), None)
        if measure and read_heading(record.get("metric") or "time").role in MEASURES:
            with at(record["place"]):
                yield _row(record, measure, mark, options)
        else:
            skipped.append(record["place"])
    if skipped:
        options.note(f"skipped {len(skipped)} row(s) with no timing, the first at {skipped[0]}.")


def _row(record: Record, measure: str, mark: str, options: Options) -> Row:
    figure, suffix = _split_unit(cell := record[measure])
    value = float(numbers.number(figure, mark))
    headings = (record.get(key, "") for key in (f"{measure} heading", "metric"))
    stated = [suffix, record.get("unit", ""), *(read_heading(text).unit for text in headings)]
    if not any(stated) and measure == "time":
        stated = record.get("caption", "").split("|")
    spelled = sorted({rows.unit_name(text) for text in stated if text}) or [options.unit]
    if (unit := "' and '".join(spelled)) not in units.AS_WRITTEN:
        remedy = f"Put {units.NAMES} in the header, as in 'time (ms)', or give --unit"
        raise LabError(f"'{cell:.40}' needs one known unit and has '{unit or 'none'}'. {remedy}.")
    if measure == "throughput" and unit not in units.THROUGHPUTS:
        raise LabError(f"'{cell:.40}' is a throughput, not in {unit}. Head it like 'GB/s'.")
    n, block, grid = (numbers.count(record.get(role, ""), mark) for role in _COUNTS)
    dtype = rows.dtype_name(record.get("dtype", "")) or options.dtype
    n = n or _elements(record, mark, dtype) or numbers.count(options.n)
    time_us = rows.microseconds(value, unit, n, dtype)
    device = rows.required(record.get("device") or options.device, "device")
    kernel = rows.required(record.get("kernel") or options.kernel, "kernel")
    own = (role for role in record if role.startswith(PARAMETER) and record[role])
    parameters = tuple((role.removeprefix(PARAMETER), record[role]) for role in own)
    return Row(
        device, kernel, n, block, time_us, dtype, grid, record["source"], parameters, (value, unit)
    )


def _with_size_in_bytes(record: Record) -> Record:
    """A cell such as '4 MB' gives bytes, whatever its heading is."""
    for role in ("n", "bytes"):
        figure, suffix = _split_unit(record.get(role, ""))
        if (found := read_heading(suffix)).role == "bytes":
            return record | {"n": "", "bytes": figure, "bytes unit": found.unit}
    return record | {"bytes unit": read_heading(record.get("bytes heading", "")).unit}


def _elements(record: Record, mark: str, dtype: str) -> int | None:
    """From a size in bytes."""
    if not record.get("bytes"):
        return None
    size = numbers.number(record["bytes"], mark) * rows.SIZE_BYTES[record["bytes unit"]]
    count, rest = divmod(size, units.element_bytes(rows.required(dtype, "dtype")))
    if rest:
        raise LabError(f"'{record['bytes']}' is not a whole number of elements. Give a column 'n'.")
    return int(count)


def _split_unit(cell: str) -> tuple[str, str]:
    match = re.fullmatch(r"(.*\d) ?([^\W\d][^\d]{0,15})", cell[:100])
    return (match[1], match[2]) if match else (cell, "")
