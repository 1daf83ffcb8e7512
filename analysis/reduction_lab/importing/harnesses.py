"""NVBench and Google Benchmark. Each has one reader, which its text, CSV and JSON all feed."""

import re
from collections.abc import Iterator
from typing import Any

from reduction_lab.core.errors import LabError
from reduction_lab.importing.rows import PARAMETER, Options, Record, known_dtype, read_heading
from reduction_lab.importing.tables import Table

NAMES = ("NVBench", "Google Benchmark")
_AXES = {"t": "dtype", "blockthreads": "block", "numblocks": "grid", "numitems": "n"}
_RESULT = (
    r"Device|Skipped|Samples|(\w+ )?Noise|Elem/s|Item Rate|BW(Util|Peak)|GlobalMem (BW|Use)"
    r"|(Batch|Cold|Hot)( [CG]PU)?|(\w+ )?[CG]PU Time|Clock (Rate|Scaling)"
    r"|\(.*\)|.* \((pow2|%|bytes|\S*sec|Hz)\)"
)
_GOOGLE_COLUMNS = ("name", "real_time", "time_unit", "iterations")
_GOOGLE_SETTING = r"/((min_(warmup_)?time|iterations|repeats):[\d.]+|(real|manual|process)_time)"
_GOOGLE_ROW = r"[> ]*(.+?) (?:([\d.e+]+) (\w+|%) [\d.e+]+ \3 (\d+)\b|ERROR OCCURRED|SKIPPED)"


def from_text(lines: list[str], n: str) -> Iterator[Record]:
    found = enumerate((re.match(_GOOGLE_ROW, " ".join(line[:1000].split())) for line in lines), 1)
    return _google([[f"line {number}", *row.groups("")] for number, row in found if row], n)


def from_table(table: Table, n: str) -> Iterator[Record]:
    """Nothing for a table that is neither's."""
    if set(_GOOGLE_COLUMNS) <= set(table.header):
        columns = [table.header.index(name) for name in _GOOGLE_COLUMNS]
        body = table.rows(max(columns) + 1)
        yield from _google([[place, *(cells[i] for i in columns)] for place, cells in body], n)
    elif {"Samples", "CPU Time", "Noise"} <= {name.partition(" (")[0] for name in table.header}:
        device = re.fullmatch(r"\[\d+\] (.*)", table.headings.get(3, ""))
        above = {"Benchmark": table.headings.get(2, ""), "Device Name": device[1]} if device else {}
        for place, cells in table.rows(len(table.header)):
            fields = {name: cell for name, cell in zip(table.header, cells, strict=False) if cell}
            if table.delimiter == "|":  # there, every axis stands before the first result
                for name in table.header[table.header.index("Samples") :]:
                    if name != "GPU Time":
                        fields.pop(name, None)
            yield _nvbench(place, above | fields, n)


def from_json(root: Any, n: str) -> Iterator[Record]:
    if "devices" not in root:
        ran = (
            b for b in root["benchmarks"] if not b.get("error_occurred") and not b.get("skipped")
        )
        yield from _google(
            [[b["name"], *(str(b.get(k, "")) for k in _GOOGLE_COLUMNS)] for b in ran], n
        )
        return
    cards = {device["id"]: device["name"] for device in root["devices"]}
    for benchmark, state in ((b, s) for b in root["benchmarks"] for s in b["states"] or []):
        fields = {"Benchmark": benchmark["name"], "Device Name": cards.get(state["device"], "")}
        fields |= {axis["name"]: axis["value"] for axis in state["axis_values"] or []}
        for summary in [] if state.get("is_skipped") else state["summaries"] or []:
            if re.fullmatch(r"nv/(cold/time/gpu/mean|element_count/.*)", summary["tag"]):
                name = "GPU Time (sec)" if "/cold/" in summary["tag"] else summary["name"]
                fields[name] = {item["name"]: item["value"] for item in summary["data"]}["value"]
        yield _nvbench(state["name"], {name: str(value) for name, value in fields.items()}, n)


def _nvbench(place: str, fields: Record, n: str) -> Record:
    """The mean GPU time of cold launches: CPU time includes the launch, and a batch runs warm."""
    record = {"place": place, "source": NAMES[0], "unit": "s" if "GPU Time (sec)" in fields else ""}
    record |= {"kernel": fields.pop("Benchmark", ""), "device": fields.pop("Device Name", "")}
    record["time"] = fields.get("GPU Time (sec)") or fields.get("GPU Time", "")
    axes = {
        re.sub(r"\{\w+\}$", "", name): re.sub(r"^2\^\d+ = ", "", value)
        for name, value in fields.items()
        if not re.fullmatch(_RESULT, name, re.I) and not re.fullmatch(r"[\d.]+( \S+|%)", value)
    }
    return _with_axes(record, axes, n)


def _google(found: list[list[str]], n: str) -> Iterator[Record]:
    """Wall or manual time, and of repetitions their median."""
    # A benchmark may be called reduce_mean, but only aggregates come in sets with one count.
    counts = {name: count for _, name, _, _, count in found}
    for place, name, time, unit, count in found:
        base, _, statistic = name.rpartition("_")
        if counts.get(f"{base}_mean") == counts.get(f"{base}_stddev") == count:
            name = base if statistic == ("median" if f"{base}_median" in counts else "mean") else ""
        elif statistic in ("BigO", "RMS") or {f"{name}_mean", f"{name}_stddev"} <= counts.keys():
            continue
        kernel, *parts = re.split(r"/(?=(?:[^/:]+:)?\d+(?:/|$))", re.sub(_GOOGLE_SETTING, "", name))
        pairs = (re.sub("^threads:", "host_threads:", part).rpartition(":") for part in parts)
        axes = {key or f"arg{i}": value for i, (key, _, value) in enumerate(pairs, 1)}
        record = {"place": place, "source": NAMES[1], "kernel": kernel, "time": time, "unit": unit}
        types = set(map(known_dtype, re.findall(r"[<,] ?([\w ]+)(?=[,>])", kernel))) - {""}
        if name:
            yield _with_axes(record | ({"dtype": types.pop()} if len(types) == 1 else {}), axes, n)


def _with_axes(record: Record, axes: Record, n: str) -> Record:
    """An axis that has no column of ours becomes a parameter."""
    rest = {}
    for name, value in axes.items():
        role = _AXES.get(re.sub("[ _]", "", name.lower())) or read_heading(name).role
        role = "n" if name == n else "" if role == "n" and n in axes else role
        if role not in ("n", "block", "grid", "dtype" if known_dtype(value) else "n"):
            rest[name] = value
        elif record.setdefault(role, value) != value:
            raise LabError(
                f"{record['place']}: two axes give the {role}. Name the size's with --n."
            )
    # No block has more than 1024 threads, so a larger value may be the size.
    doubt = any(value.isdecimal() and float(value) > 1024 and value != n for value in rest.values())
    if record["time"] and "n" not in record and (doubt or not n.isdigit()):
        remedy = f"the axis that holds it ({', '.join(rest)})" if rest else "it"
        record["unsized"] = f"{record['place']}: the size is not labelled. Give {remedy} with --n."
    return record | {PARAMETER + name: value for name, value in rest.items()}


def with_sizes(records: list[Record], options: Options) -> list[Record]:
    """Leaves out the benchmarks that have no size, unless none has one."""
    unsized = [record for record in records if "unsized" in record]
    kept = [record for record in records if "unsized" not in record]
    if unsized and not any(record["time"] for record in kept):
        raise LabError(unsized[0]["unsized"])
    if names := dict.fromkeys(record["kernel"] or record["place"] for record in unsized):
        options.note(f"left out, for lack of a size: {', '.join(names)}.")
    return kept
