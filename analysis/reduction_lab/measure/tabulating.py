"""From a study's processes to its two tables."""

import json
from collections.abc import Mapping
from typing import Any

import pandas as pd

from reduction_lab.core.errors import LabError
from reduction_lab.measure.planning import Entry
from reduction_lab.measure.timing import Process, samples
from reduction_lab.study.cases import PLAIN

NO_NEWEST_CCCL = "the newest CUB could not be installed; `reproduce doctor` has the remedy"


def cases_table(planned: list[Entry], processes: list[Process]) -> pd.DataFrame:
    """A case is right only if it was right in every process."""
    seen = pd.DataFrame(outcome for process in processes for outcome in process["outcomes"])
    if seen.empty:
        raise LabError(f"No case can run: {NO_NEWEST_CCCL}.")
    rank = seen["status"].map({"ok": 2, "skipped": 1}).fillna(0).to_numpy()
    worst = seen.iloc[rank.argsort(kind="stable")].drop_duplicates("case")
    table = pd.DataFrame(planned, columns=["case", *PLAIN, "variant", "parameters", "twin", "peer"])
    table["parameters"] = table["parameters"].map(json.dumps)
    table = table.merge(worst.drop(columns="samples", errors="ignore"), on="case", how="left")
    table.loc[table["status"].isna(), ["status", "detail"]] = ["skipped", NO_NEWEST_CCCL]
    return table


def samples_table(cases: pd.DataFrame, processes: list[Process]) -> pd.DataFrame:
    taken = [samples(process) for process in processes]
    rows = [
        (case, process, time)
        for case in cases[cases["status"] == "ok"]["case"]
        for process, times in enumerate(taken)
        for time in times.get(case, [])
    ]
    return pd.DataFrame(rows, columns=["case", "process", "time_us"])


def is_our_fault(row: Mapping[Any, Any]) -> bool:
    """A wrong result from a peer, or from a kernel labelled undefined, is only a finding."""
    excused = row.get("peer") == 1 or row.get("undefined") == 1
    return row["status"] not in ("ok", "skipped") and not excused


def require_right(cases: pd.DataFrame) -> None:
    failed = filter(is_our_fault, cases.to_dict("records"))
    if wrong := [f"{row['case']}: {row['detail']}" for row in failed]:
        raise LabError("Wrong results, which get no time:\n  " + "\n  ".join(wrong))
