"""The command line. It parses; commands.py acts."""

import argparse
import gc
import io
import sys
from pathlib import Path

from reduction_lab.core import locations
from reduction_lab.core.errors import LabError, nearest, reporting_errors
from reduction_lab.core.version import VERSION
from reduction_lab.study.quantities import DTYPE_BYTES
from reduction_lab.study.tasks import FOR_BENCH

RUN_HELP = "a run's folder, packed file or name, or a GPU's name for its newest run"


def parser(word: str = "-") -> argparse.ArgumentParser:
    program = argparse.ArgumentParser(
        prog=locations.COMMAND,
        description="Retest published claims about CUDA reductions. With no command: build, "
        "measure and report on the first GPU, or without one rebuild the paper.",
    )
    program.add_argument("--version", action="version", version=f"Reduction Lab {VERSION}")
    commands = program.add_subparsers(dest="command", metavar="COMMAND")

    def add(name: str, text: str) -> argparse.ArgumentParser:
        return commands.add_parser(name, help=text, description=text)

    measure = add("measure", "measure into results/, resuming an unfinished run")
    measure.add_argument("studies", nargs="*", metavar="STUDY", help="default: all")
    where = measure.add_mutually_exclusive_group()
    where.add_argument("--gpus", default="", help="ordinals or UUIDs with commas, or 'all'")
    where.add_argument("--slurm", default="", metavar="MODELS", help="GPU models with commas")
    measure.add_argument("--processes", type=int, help="per study (default 5; with --quick, 3)")
    measure.add_argument("--quick", action="store_true", help="only what decides sourced claims")
    measure.add_argument("--no-evidence", action="store_true", help="timings only")
    measure.add_argument("--fresh", action="store_true", help="start a new run and reuse nothing")
    measure.epilog = "Options after -- go to Snakemake."

    bench = add("bench", "check your own reduction, and with a GPU time it beside CUB and PyTorch")
    bench.add_argument(
        "files",
        nargs="+",
        type=Path,
        metavar="FILE",
        help="a .cu, .cpp or .py file, or a folder of them",
    )
    bench.add_argument("--task", type=str.lower, choices=FOR_BENCH, default="sum")
    bench.add_argument("--dtype", type=str.lower, choices=DTYPE_BYTES, default="f32")
    bench.add_argument(
        "--n",
        dest="sizes",
        metavar="N",
        nargs="+",
        default=["2^25"],
        help="elements (default 2^25)",
    )
    bench.add_argument(
        "--length", type=str.lower,
        help="of a row (default 1024); for segments, uniform (the default), power or giant",
    )  # fmt: skip
    bench.add_argument(
        "--entry", action="append", default=[], metavar="NAME",
        help="the function, class or __global__ kernel to time; it may be repeated",
    )  # fmt: skip
    bare = bench.add_argument_group("launching a __global__ kernel")
    bare.add_argument("--block", metavar="B", help="the threads in a block")
    bare.add_argument("--per-block", metavar="E", help="launch one block for each E elements")
    bare.add_argument("--grid", metavar="G", help="launch G blocks, or with --per-block at most G")
    bare.add_argument(
        "--partials", action="store_true", help="each block writes one partial result"
    )
    bench.add_argument(
        "--multiple-of", metavar="M", help="check and time only sizes that are multiples of M"
    )
    bench.add_argument(
        "--compile-only", action="store_true", help="compile with nvcc, and run nothing"
    )

    build = add("build", "compile for the first GPU, or without one for sm_90")
    build.add_argument("studies", nargs="*", metavar="STUDY", help="default: every kernel")
    build.add_argument(
        "--arch", default="", help="another architecture, such as sm_100 or compute_75"
    )
    build.epilog = measure.epilog

    add("paper", "rebuild the figures, tables and paper from the published runs")
    report = add("report", "write an HTML report, or figures for slides")
    report.add_argument(
        "run", nargs="?", default="",
        help="a run's folder, packed file or name, or a GPU's name (default: every published card)",
    )  # fmt: skip
    report.add_argument("--study", default="", help="only this one")
    report.add_argument(
        "--format", type=str.lower, choices=("png", "svg", "pdf"), help="figures instead of a page"
    )

    add("publish", "check a run and copy it to experiments/published/").add_argument(
        "run", help=RUN_HELP
    )

    add("pack", "check a run as `publish` does, and write it as one file to send").add_argument(
        "run", help=RUN_HELP
    )

    compare = add("compare", "compare two runs; exit 1 if a case is slower or lost")
    compare.add_argument("old", help=RUN_HELP)
    compare.add_argument("new", help=RUN_HELP)
    compare.add_argument("--threshold", type=float, default=3, help="percent (default 3)")
    compare.add_argument("--all", action="store_true", help="list unchanged cases too")

    importer = add("import", "read timings that someone else has published")
    importer.add_argument("files", nargs="+", type=Path, metavar="FILE")
    for option in ("kernel", "device", "dtype", "unit"):
        importer.add_argument(f"--{option}", help=f"the {option}, where a file does not say")
    importer.add_argument("--n", help="the number of elements, where a file does not say")
    importer.add_argument(
        "--source", metavar="NAME", help="add the rows to this source, for studies to cite"
    )

    importer.add_argument(
        "--rename", action="append", default=[], metavar="OLD=NEW",
        help="file a kernel under one of our names; it may be repeated",
    )  # fmt: skip

    new = add("new", "start an ablation: one kernel file and one study file")
    new.add_argument("name")
    new.add_argument("--from", dest="origin", default="reduce2", metavar="KERNEL|FILE")

    tune = add("tune", "search launch shapes on a GPU and write the library's tuning table")
    tune.add_argument("--gpus", default="", help="cards of one architecture (default: the first)")
    tune.add_argument(
        "--from", dest="searches", nargs="+", type=Path, metavar="CSV",
        help="write the table from earlier searches instead",
    )  # fmt: skip

    add("scan", "look for a fault of ptxas in compiled code; exit 1 if it is there").add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help="a program, library, object or cubin"
    )
    add("list", "list studies, kernels and runs")
    add("doctor", "say what this machine has, what it lacks and what each gap costs")
    add("prepare", "fetch everything for a node with no network").add_argument(
        "--cuda", help="the CUDA version of the node's driver"
    )
    add("test", "run the quick tests; further arguments go to pytest").add_argument(
        "--all", action="store_true", help="add the full compile, installs, Slurm and the GPU"
    )

    if not word.startswith("-") and word not in commands.choices:
        raise LabError(f"There is no command '{word}'. {nearest(word, commands.choices)}")
    return program


def main() -> None:
    gc.set_threshold(50_000)  # by default, collecting garbage takes a tenth of the time
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    words = sys.argv[1:]
    passed_on: list[str] = []
    if words[:1] == ["test"]:
        words, passed_on = words[:1], words[1:]
    elif words[:1] in (["measure"], ["build"]) and "--" in words:
        words, passed_on = words[: words.index("--")], words[words.index("--") + 1 :]
    with reporting_errors():
        arguments = parser(*words[:1]).parse_args(words, argparse.Namespace(passed_on=passed_on))
        from reduction_lab.cli import commands  # after parsing, so that --help is instant

        status = commands.run(arguments)
        sys.stdout.flush()
    gc.freeze()  # collecting the garbage of pandas and matplotlib would take half a second
    sys.exit(status)
