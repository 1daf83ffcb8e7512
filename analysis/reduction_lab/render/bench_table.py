"""What `bench` prints. No line is wider than a terminal of 100 columns."""

import math
import textwrap
from collections.abc import Iterator, Mapping

from reduction_lab.core.wording import axis_value, number
from reduction_lab.judge import placing, warnings
from reduction_lab.render.terminal import columns, time_or_status
from reduction_lab.store.study_result import Missing, Result
from reduction_lab.study import kernel_files
from reduction_lab.study.bench_study import FLOOR, PEERS, UserKernel
from reduction_lab.study.cases import Case

WIDTH, LABEL_WIDTH = 100, 34
HOST_SHOWN_US, HOST_COUNTED_US = 30, 100  # the second is kReturnNs in harness/timing/stopwatch.cpp
Kernels = Mapping[str, UserKernel]


def wrapped(text: str) -> str:
    return textwrap.fill(text, WIDTH, subsequent_indent="    ", break_on_hyphens=False)


def _labels(kernels: Kernels) -> dict[str, str]:
    """A long path loses its start. A number is added if two are then the same."""
    labels = {}
    for name, kernel in kernels.items():
        text = str(kernel)
        labels[name] = text if len(text) <= LABEL_WIDTH else "…" + text[1 - LABEL_WIDTH :]
    if len(set(labels.values())) < len(labels):
        return {name: f"{k} …{labels[name][5:]}" for k, name in enumerate(labels, start=1)}
    return labels


def table(own: Result, peers: Result, kernels: Kernels) -> Iterator[str]:
    labels = _labels(kernels) | PEERS | {FLOOR: "read floor"}
    shown = [(c, r) for r in (own, peers) for c in r.cases if c.kernel in labels and not c.is_twin]
    shown.sort(key=lambda pair: (pair[0].n, list(labels).index(pair[0].kernel)))
    floors = {c.n: own.time(c).estimate for c in own.times if c.kernel == FLOOR and not c.is_twin}
    rows = [["kernel", "n", "µs", "95% interval", "GB/s", "share of the floor"]]
    for case, result in shown:
        rows.append([labels[case.kernel], axis_value("n", case.n)])
        if case not in result.times:
            rows[-1].append(f"no time. {time_or_status(case, result)}")
            continue
        time = result.time(case)
        rows[-1] += [
            number(time.estimate),
            f"{number(time.low)} to {number(time.high)}",
            number(case.bytes_read / time.estimate / 1e3),
            f"{floors.get(case.n, math.nan) / time.estimate:.0%}",
        ]
    first = shown[0][0]
    layout = "".join(f", {k} {v}" for k, v in first.parameters if k in ("length", "lengths"))
    yield wrapped(f"{own.device.name}: {first.task} of {first.dtype}{layout}; cold, traced")
    yield from map(wrapped, columns(rows))


def _timed(result: Result, kernels: Kernels) -> Iterator[tuple[Case, str]]:
    labels = _labels(kernels)
    for case in result.cases:
        if case.kernel in kernels and case in result.times:
            yield case, f"{labels[case.kernel]} at {axis_value('n', case.n)}"


def notes(own: Result, peers: Result, kernels: Kernels) -> Iterator[str]:
    """What was in each time, and any reason to doubt it."""
    said = []
    for case, label in _timed(own, kernels):
        row, launch = own.rows[case], kernels[case.kernel].launch
        if launch:
            said.append(f"{label}: the time is {_what_was_launched(row, launch.partials)}.")
        if (host_us := row.get("host_us", 0)) > HOST_SHOWN_US:
            where = "in the time" if host_us > HOST_COUNTED_US else "not in the time"
            said.append(
                f"{label}: after its last work on the GPU, it spends {number(host_us)} µs on "
                f"the host. That is {where}."
            )
        if warning := row.get("racecheck_warning"):
            said.append(f"{_labels(kernels)[case.kernel]}: {warning}")
    said += [
        f"warning: {each}" for result in (own, peers) for each in warnings.disturbances(result)
    ]
    return map(wrapped, dict.fromkeys(said))


def _what_was_launched(row: Mapping[str, float], partials: bool) -> str:
    if not partials:
        return "one launch of the kernel. Setting its output to the identity is not in it"
    ours = int(row["launch_count"]) - 1
    return f"one launch of the kernel, and {ours} of ours that combine its partial results"


def rungs(own: Result, peers: Result, kernels: Kernels) -> Iterator[str]:
    files = kernel_files.by_name()
    for case, label in _timed(own, kernels):
        if rung := placing.nearest_rung(case.n, own.time(case).estimate, peers):
            time, idea = number(peers.time(rung).estimate), kernel_files.idea(files[rung.kernel])
            yield wrapped(f"{label}: the nearest rung is {rung.kernel}, {time} µs. {idea}")


def bounds(result: Result, kernels: Kernels) -> Iterator[str]:
    for case, label in _timed(result, kernels):
        try:
            predicted, whole = placing.bound(case, result)
        except Missing as why:
            yield wrapped(f"{label}: no bound is named: {why}")
            continue
        caveat = "" if whole else " Latency is not weighed, for lack of machine code."
        time = number(predicted.us)
        yield wrapped(f"{label}: bound by {predicted.bound}; the model gives {time} µs.{caveat}")
