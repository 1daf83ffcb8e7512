"""The output of `reduction`, `threadFenceReduction` and `reductionMultiBlockCG`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from reduction_lab.core.errors import LabError, at
from reduction_lab.importing import rows
from reduction_lab.importing.rows import Options, Row

_COUNT = r"\b([1-9]\d{0,14})"
# In the order printed: a line that does not come later in this list starts another run.
_LINES = {
    "command": r"(?i)reduction(?:MultiBlockCG)?(?:\.exe)?[\"']?( (?:-|\w+=).*)?$",
    "start": r"(?i)reduction[^\s\]]{0,20} Starting",
    "other program": r"\S Starting\.\.\.$",
    "gpu": r"GPU Device \d+: [\"“](.{0,200})[\"”] with compute capability (\d+\.\d+)",
    "product": r"Using (?:CUDA )?Device \[?\d+\]?: \"?(.+?)\"?$",
    "supports": r"GPU Device supports SM (\d+\.\d+) ",
    "type": r"Reducing array of type (\w+)",
    "elements": rf"{_COUNT} elements$",
    "threads": rf"{_COUNT} threads \(max\)",
    "blocks": rf"{_COUNT} blocks$",
    "cg_threads": rf"numThreads: {_COUNT}$",
    "cg_blocks": rf"numBlocks: {_COUNT}$",
    "throughput": r"Reduction, Throughput\b.*",
    "average": r"Average time:.*",
    "milliseconds": r"Time in milliseconds for various",
    "sizes": r"Kernel((?: ?[,;] ?[1-9]\d{0,14})+)[,; ]*$",
    "passes": rf"N, {_COUNT} blocks one pass",
    "gpu_result": r"GPU result = (\S+)",
    "cpu_result": r"CPU result = (\S+)",
    "verdict": r"(?i)Test (passed|failed)|^(passed|failed)$",
}
_RANK = {name: rank for rank, name in enumerate(_LINES)}
_RANK["product"] = _RANK["supports"] = _RANK["type"]  # old SDKs print the type first
_OURS = {"start", "type", "threads", "throughput", "milliseconds", "sizes", "passes"}
_SHARED = {"average", "gpu_result"}  # other samples print these too
_DECIMAL = r"\d{1,12}(?:\.\d{1,12})?"
_THROUGHPUT = rf"Throughput = ({_DECIMAL}) GB/s, Time = ({_DECIMAL}) s, Size = {_COUNT} Elements, "
_THROUGHPUT += r"NumDevsUsed = \d+, Workgroup = ([1-9]\d{0,3})\b"
_ARCHITECTURE = "Fermi|Kepler|Maxwell|Pascal|Volta|Xavier|Turing|Ampere|Ada|Hopper|Blackwell|Rubin"
_CUT_SHORT = "Paste the whole output, or remove this run."
_TOLERANCE_PER_ELEMENT = {"f32": 1e-8, "f64": 1e-12}  # the samples' own; integers are exact
_FENCES = ["threadfence", "threadfence_multipass"]


@dataclass
class Run:
    """The recognised lines by name, and under each the numbered lines that followed it."""

    of_other_program: bool  # the last banner was another program's
    found: dict[str, re.Match[str]] = field(default_factory=dict)
    line: dict[str, int] = field(default_factory=dict)
    after: dict[str, list[tuple[int, str]]] = field(default_factory=dict)

    def value(self, name: str, group: int = 1) -> str:
        return (self.found[name][group] or "") if name in self.found else ""

    def count(self, name: str) -> int | None:
        return int(self.value(name)) if name in self.found else None


def split(lines: list[str]) -> list[Run]:
    runs: list[Run] = []
    last, of_other_program = "verdict", False
    for number, raw in enumerate(lines, 1):
        if not (text := " ".join(raw.split()).lstrip("> ")):
            continue
        matches = ((name, hit) for name, line in _LINES.items() if (hit := re.search(line, text)))
        name, match = next(matches, ("", None))
        # A shmoo's closing words are glued to its last row.
        if runs and name in ("", "verdict") and (rest := text[: match.start() if match else None]):
            runs[-1].after[last].append((number, rest))
        if match:
            of_other_program = name == "other program" or (
                of_other_program and name not in ("command", "start")
            )
            if not runs or _RANK[name] < _RANK[last] or name in runs[-1].found:
                runs.append(Run(of_other_program))
            run, last = runs[-1], name
            run.found[name], run.line[name], run.after[name] = match, number, []
    return [
        run
        for run in runs
        if run.found.keys() & (_OURS if run.of_other_program else _OURS | _SHARED)
    ]


def read(run: Run, options: Options) -> Iterator[Row]:
    timing = next((n for n in ("throughput", "average", "sizes", "passes") if n in run.found), "")
    if not timing:
        raise LabError(f"line {max(run.line.values())}: this run has no timing. {_CUT_SHORT}")
    if "failed" in (verdict := run.value("verdict", 0)).lower():
        raise LabError(f"line {run.line['verdict']}: the run reports '{verdict}'. Remove this run.")
    with at(place := f"line {run.line[timing]}"):
        typed = run.found.keys() & {"type", "throughput", "sizes"}  # only `reduction` has a choice
        dtype = (rows.dtype_name(run.value("type")) or options.dtype) if typed else "f32"
        row = Row(_device(run, options), "", None, None, 0, dtype, None, "")
        if timing in ("throughput", "average"):
            row = _single(run, row, options)
        elif timing == "sizes" and "milliseconds" not in run.found:
            raise LabError("the table has no unit. Paste it with its line 'Time in milliseconds'.")
    if re.fullmatch(_ARCHITECTURE, row.device) and not options.device:
        options.note(f"{place}: '{row.device}' is an architecture; --device names the card.")
    if timing != "passes" and not {"verdict", "cpu_result"} & run.found.keys():
        options.note(f"{place}: the run's closing lines are missing; it may be cut short.")
    if row.n and not verdict and (cpu := run.value("cpu_result")):
        gpu, tolerance = run.value("gpu_result"), _TOLERANCE_PER_ELEMENT.get(row.dtype, 0) * row.n
        numeric = all(re.fullmatch(r"-?\d+(\.\d*)?(e[+-]?\d+)?", result) for result in (gpu, cpu))
        if not numeric or abs(float(gpu) - float(cpu)) > tolerance:
            cause = f"the GPU's '{gpu}' is not the CPU's '{cpu}': the test failed or is cut short"
            raise LabError(f"line {run.line['cpu_result']}: {cause}. {_CUT_SHORT}")
    yield from [row] if row.n else _shmoo(run, timing, row)


def _device(run: Run, options: Options) -> str:
    names = [run.value("product"), run.value("gpu")]
    names = [name for name in names if name not in ("(null)", "Graphics Device")]
    products = [name for name in names if not re.fullmatch(_ARCHITECTURE, name)]
    version = run.value("gpu", 2) or run.value("supports")
    best_first = [*products, options.device, *names, version and f"compute capability {version}"]
    return rows.required(next(filter(None, best_first), ""), "device")


def _single(run: Run, row: Row, options: Options) -> Row:
    # The arguments of a command whose output went to a file may not be this run's.
    arguments = "" if re.search(r"(?<!2)>", run.value("command")) else run.value("command")
    program = next((run.found[k].string.lower() for k in ("start", "command") if k in run.line), "")
    row = _throughput(run, row) if "throughput" in run.found else _average(run, row)
    if "throughput" in run.found or "type" in run.found:
        stated = " ".join(re.findall(r"\bkernel=([^\s;\"']+)", arguments))
        kernel = _numbered(stated if stated.isdigit() else options.kernel)
        if not re.fullmatch(r"reduce\d", kernel):
            remedy = "Give its number, as in --kernel 6, or paste its command line above the output"
            raise LabError(f"`reduction` does not print which kernel it ran. {remedy}.")
        source = "reduction sample"
    elif "cg_threads" in run.found or "multiblockcg" in program:
        kernel, source = "reductionMultiBlockCG", "reductionMultiBlockCG sample"
    elif "supports" in run.found or "threadfence" in program:
        kernel, source = _FENCES["multipass" in arguments], "threadFenceReduction sample"
    else:
        kernel, source = _numbered(rows.required(options.kernel, "kernel")), "NVIDIA sample"
    # Finishing on the CPU is a different measurement, so the source says so.
    source = " ".join([source, *re.findall(r"cpufinal|cputhresh=\d+", arguments)])
    block = row.block or run.count("cg_threads") or _block(run, row.n or 0, kernel)
    grid = run.count("blocks") or run.count("cg_blocks")
    return row._replace(kernel=kernel, block=block, grid=grid, source=source)


def _numbered(kernel: str) -> str:
    """The sample's own number for a kernel, as our name for it."""
    if kernel.isdigit() and int(kernel) > 9:
        raise LabError(f"there is no kernel '{kernel}'. The sample's are numbered 0 to 9.")
    return f"reduce{int(kernel)}" if kernel.isdigit() else kernel


def _throughput(run: Run, row: Row) -> Row:
    text = " ".join([run.value("throughput", 0), *(rest for _, rest in run.after["throughput"])])
    if not (fields := re.search(_THROUGHPUT, text)):
        raise LabError(f"cannot read '{text:.200}'. {_CUT_SHORT}")
    gb_per_s, printed_us = float(fields[1]), float(fields[2]) * 1e6
    n, block = int(fields[3]), int(fields[4])
    if block < (run.count("threads") or 0) <= n // 2:
        raise LabError(f"'Workgroup = {block}' is not the run's thread count. {_CUT_SHORT}")
    time_us = rows.microseconds(gb_per_s, "gb/s", n, row.dtype) if gb_per_s else printed_us
    # The time is printed to 10 µs and the throughput to 0.0001 GB/s.
    if not time_us or abs(time_us - printed_us) > 10 + time_us * 1e-4 / max(gb_per_s, 1e-4):
        claim = f"{fields[1]} GB/s over {n} {row.dtype} elements"
        raise LabError(f"{claim} does not take the printed {fields[2]} s. Check them and --dtype.")
    return row._replace(n=n, block=block, time_us=time_us)


def _average(run: Run, row: Row) -> Row:
    time = re.match(rf"Average time: ({_DECIMAL}) ms", run.value("average", 0))
    if not time or not float(time[1]):
        raise LabError(f"cannot read '{run.value('average', 0):.200}'. {_CUT_SHORT}")
    if not (n := run.count("elements")):
        raise LabError(f"the line with the number of elements is missing. {_CUT_SHORT}")
    return row._replace(n=n, time_us=float(time[1]) * 1e3)


def _block(run: Run, n: int, kernel: str) -> int | None:
    """The samples shrink the block to the next power of two that a small input needs."""
    loads = 1 if kernel in ("reduce0", "reduce1", "reduce2") else 2
    wanted = -(-n // loads) if run.found.keys() & {"type", "sizes"} else n // 2
    return (most := run.count("threads")) and min(most, 1 << max(wanted - 1, 0).bit_length())


def _shmoo(run: Run, header: str, row: Row) -> Iterator[Row]:
    """`reduction` prints a row per kernel, `threadFenceReduction` a row per size."""
    sizes = [int(size) for size in re.findall(r"\d+", run.value("sizes"))]
    row = row._replace(source="reduction shmoo" if sizes else "threadFenceReduction shmoo")
    table = [pair for pair in run.after[header] if re.match(r"-?\d[\d.]* ?[,;]|\d+$", pair[1])]
    if not table:
        raise LabError(f"line {run.line[header]}: the table has no rows. {_CUT_SHORT}")
    for line, text in table:
        parts = text.rstrip(",; ").split(";" if ";" in text else ",")
        label, *cells = (part.strip().replace(",", ".") for part in parts)
        with at(f"line {line}"):
            if len(cells) != len(sizes or _FENCES) or not re.fullmatch(r"\d{1,15}", label):
                raise LabError(f"expected {len(sizes or _FENCES)} times on the line. {_CUT_SHORT}")
            if bad := [cell for cell in cells if not re.fullmatch(rf"-1(\.0+)?|{_DECIMAL}", cell)]:
                raise LabError(f"'{bad[0]:.40}' is not a time. Write -1 for none.")
            decimals = [len(cell.partition(".")[2]) for cell in cells]
            if line == table[-1][0] and "verdict" not in run.found and decimals[-1] < decimals[0]:
                raise LabError(f"'{cells[-1]}' is cut short. {_CUT_SHORT}")
            cases, times = [(_numbered(label), n) for n in sizes], map(float, cells)
        for (name, n), ms in zip(cases or [(k, int(label)) for k in _FENCES], times, strict=True):
            if ms > 0:
                yield row._replace(kernel=name, n=n, block=_block(run, n, name), time_us=ms * 1e3)
