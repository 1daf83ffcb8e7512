"""Searching the library's launch shapes on a card, and writing its tuning table."""

import itertools
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd

from reduction_lab import gpu_lock, locations, measuring, preparing, sources, tables
from reduction_lab.device import Device
from reduction_lab.driver import Driver
from reduction_lab.errors import LabError
from reduction_lab.files import digest, write_atomically
from reduction_lab.planning import StudyPlan
from reduction_lab.schema import Group, Study

TABLE = "kernels/include/reduction_lab/tuning_table.inc"
# Odd powers of two. The frontier study's main sweep uses the even ones, so it is never searched.
SIZES = tuple(2**power for power in range(13, 32, 2))
SHAPE = ["threads", "blocks", "cluster"]
PROCESSES = 3
BYTES_A_THREAD = 64


def candidates(size: int, device: Device) -> list[tuple[int, int, int]]:
    """Distinct shapes for one size. `blocks` is a cap, so each has the loosest that gives it."""
    sms = device.sm_count
    caps = [1, 4, 16, 32, 64, 128, 256, sms, 2 * sms, 4 * sms, 2048, 8192, 32768]
    shapes = []
    for threads in (64, 128, 256, 512, 1024):
        tiles = max(1, size // (threads * BYTES_A_THREAD))
        for blocks, cluster in [*itertools.product(sorted(set(caps)), [0]), (4, 1), (8, 1)]:
            if cluster and (device.architecture < 90 or tiles == 1):
                continue
            fills_the_card = blocks * threads >= 512 * sms and threads > 64
            if blocks < 4 * tiles and (tiles <= 8 * blocks or fills_the_card):
                shapes.append((threads, blocks, cluster))
    return shapes


def search(device: Device) -> Path:
    """Times every candidate on f32 sums, and keeps the result under results/tuning/."""
    groups = [
        Group(kernel="tuned", bytes=size, params=dict(zip(SHAPE, shape, strict=True)))
        for size in SIZES
        for shape in candidates(size, device)
    ]
    plan = StudyPlan("tune", Study(title="", question="", cases=groups), device)
    _, built, setup = preparing.build_for(device, [plan], device.uuid, PROCESSES)
    key = digest(json.dumps([plan.fingerprint, setup.model_dump()]))[:8]
    folder = locations.results_folder() / "tuning"
    with gpu_lock.hold(device):
        cases, pieces = measuring.gather(Driver(built, plan), setup, folder / f".{key}")
    if wrong := measuring.wrong_results(cases):
        raise LabError("Wrong results during the search:\n  " + "\n  ".join(wrong))
    times = measuring.samples_table(cases, pieces).groupby(["case", "process"])["time_us"].median()
    mean = times.groupby("case").mean()
    rows = [
        (device.architecture, case.bytes, *(case.options[k] for k in SHAPE), mean[case.name])
        for case in plan.cases
        if case.name in mean.index and not case.is_twin
    ]
    path = folder / f"{device.slug}-{key}.csv"
    table = pd.DataFrame(rows, columns=["architecture", "bytes", *SHAPE, "time_us"])
    write_atomically(path, tables.to_csv(table))
    return path


def best_rows(searches: list[pd.DataFrame]) -> list[str]:
    """At each size, the shape that loses least against each card's own best."""
    joined = pd.concat(searches, keys=range(len(searches)), names=["card"]).reset_index("card")
    if joined["architecture"].nunique() != 1:
        raise LabError("The searches are of different architectures. Tune each on its own.")
    fastest = joined.groupby(["card", "bytes"])["time_us"].transform("min")
    joined["loss"] = np.log(joined["time_us"] / fastest)
    losses = joined.groupby(["bytes", *SHAPE])["loss"].agg(["mean", "count"]).reset_index()
    ranked = losses.sort_values(["bytes", "count", "mean"], ascending=[True, False, True])
    best = ranked.drop_duplicates("bytes").to_dict("records")
    rows = []
    for row, following in itertools.zip_longest(best, best[1:]):
        if following is None or any(row[key] != following[key] for key in SHAPE):
            limit = 2 * row["bytes"] if following else 0  # half way to the next size
            shape = f"{row['threads']}, {row['blocks']}, {str(bool(row['cluster'])).lower()}"
            rows.append(f"{{{joined['architecture'].iloc[0]}, {limit}, {{{shape}}}}},\n")
    return rows


def write_table(search_files: list[Path]) -> Path:
    """Replaces one architecture's rows, and keeps the others."""
    searches = [_read_search(path) for path in search_files]
    rows = best_rows(searches)
    current = sources.locate(TABLE)
    assert current is not None
    own = re.compile(rf"\{{\s*{searches[0]['architecture'].iloc[0]}\s*,")
    kept = [line for line in sources.text_of(current).splitlines(True) if not own.match(line)]
    write_atomically(locations.workspace() / TABLE, "".join(kept + rows))
    return locations.workspace() / TABLE


def _read_search(path: Path) -> pd.DataFrame:
    whole = dict.fromkeys(["architecture", "bytes", *SHAPE], int)
    try:
        table = tables.read_csv(path).astype({**whole, "time_us": float})
    except (KeyError, ValueError):
        table = pd.DataFrame()
    if table.empty or not (table["time_us"] > 0).all():
        raise LabError(f"{path} is not a search that `reproduce tune` wrote.")
    return table
