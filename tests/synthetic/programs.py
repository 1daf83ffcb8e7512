"""Stand-ins for nvcc, CMake, the driver and NVIDIA's tools, chosen by the first argument.

A kernel misbehaves when its source holds SYNTHETIC_WRONG, _UNDEFINED, _FAULT, _RACE or _BROKEN.
"""

import csv
import json
import os
import random
import subprocess
import sys
import time
import zlib
from pathlib import Path

SPEEDS = {"reduce0": 400, "reduce1": 600}  # GB/s
COLUMNS = [
    "case", "status", "detail", "launch_count", "launched_grid", "launched_block", "entry",
    "undefined", "note", "result", "rms_error", "repeatable", "racecheck_excuse",
]  # fmt: skip


def nvcc(option):
    print("sm_75\nsm_90" if option == "--list-gpu-code" else "release 13.0, V13.0.1")


def cmake(*arguments):
    if arguments[0] == "--version":
        print("cmake version 3.30.0")
    if arguments[0] != "--build":
        return
    folder = Path(arguments[1])
    (folder / "modules").mkdir(exist_ok=True)
    for module in map(json.loads, (folder / "modules.jsonl").read_text().splitlines()):
        source = Path(module["source"]).read_text()
        if "SYNTHETIC_BROKEN" in source:
            sys.exit(f'{module["source"]}(3): error: identifier "SYNTHETIC_BROKEN" is undefined')
        (folder / "modules" / f"{module['name']}.so").write_text(source)
    (folder / "driver").write_text(
        f'#!/bin/sh\nexec "{sys.executable}" -IS "{__file__}" driver "$@"\n'
    )
    (folder / "driver").chmod(0o755)


def read_plan(path):
    lines = Path(path).read_text().splitlines()
    return [dict(field.split("=", 1) for field in line.split("\t")) for line in lines]


def speed(case):
    kernel = case["case"].split()[0]
    shape = f"{kernel}{case.get('param.threads')}{case.get('param.blocks')}"
    return SPEEDS.get(kernel, 500 + zlib.crc32(shape.encode()) % 300)


def driver(mode, plan, outcomes, device, seed, *options):
    cases = read_plan(plan)
    start = time.time()
    time.sleep(float(os.getenv("SYNTHETIC_DELAY", "0")))
    noise = random.Random(seed)
    rows, benchmarks = [], []
    for case in cases:
        source = Path(case["module"]).read_text()
        if "SYNTHETIC_FAULT" in source:
            sys.exit(f"{case['case']}: cudaErrorIllegalAddress")
        n, block = int(case["n"]), int(case.get("block", 256))
        status = ["wrong", "expected 7, got 6"] if "SYNTHETIC_WRONG" in source else ["ok", ""]
        if n > 2**29:
            status = ["skipped", "needs more device memory than is free"]
        grid = case["grid"] if case.get("grid", "").isdigit() else n // block + 1
        undefined = int("SYNTHETIC_UNDEFINED" in source)
        accuracy = [1e-7, 1] if case["protocol"] == "accuracy" else ["", ""]
        rows.append(
            [case["case"], *status, 2, grid, block, "entry", undefined, "", 7, *accuracy, ""]
        )
        micros = (3 + 4 * n / speed(case) / 1e3) * float(os.getenv("SYNTHETIC_SLOWDOWN", "1"))
        benchmarks += [
            {
                "run_name": f"{case['case']}/iterations:1/manual_time",
                "run_type": "iteration",
                "real_time": micros * noise.gauss(1, 0.005),
            }
            for _ in range(int(case["repetitions"]) if status[0] == "ok" else 0)
        ]
    with Path(outcomes).open("w") as file:
        csv.writer(file).writerows([COLUMNS, *rows])
    if mode == "time":
        output = next(o for o in options if o.startswith("--benchmark_out=")).partition("=")[2]
        Path(output).write_text(json.dumps({"benchmarks": benchmarks}))
    entry = {"mode": mode, "first": cases[0]["case"], "seed": seed, "device": device}
    with Path(os.environ["SYNTHETIC_LOG"]).open("a") as log:
        print(json.dumps(entry | {"start": start, "end": time.time()}), file=log)


def run_driver(arguments):
    command = arguments[next(i for i, word in enumerate(arguments) if word.endswith("/driver")) :]
    subprocess.run(command, check=True)
    return read_plan(command[2])


def ncu(*arguments):
    if os.getenv("SYNTHETIC_NCU") == "refused":
        sys.exit("==ERROR== ERR_NVGPUCTRPERM - The user does not have permission")
    assert arguments[arguments.index("--clock-control") + 1] == "none"
    metrics = arguments[arguments.index("--metrics") + 1].split(",")
    table = csv.writer(sys.stdout, quoting=csv.QUOTE_ALL)
    table.writerows([["ID", *metrics], ["", *("inst" for _ in metrics)]])
    for case in run_driver(arguments):
        for count in (1_200_000_000 // speed(case), 1):
            table.writerow([0, *(f"{count:,}" for _ in metrics)])


def sanitizer(*arguments):
    sources = [Path(case["module"]).read_text() for case in run_driver(arguments)]
    racy = "racecheck" in arguments and any("SYNTHETIC_RACE" in source for source in sources)
    print("========= COMPUTE-SANITIZER")
    if racy:
        print("========= Error: Race reported between Write access in /home/someone/k.cu:9")
    print(f"========= ERROR SUMMARY: {int(racy)} errors")


def cuobjdump(*_):
    print(" Function entry:\n  REG:12 STACK:0\n Function : entry\n   /*0000*/   EXIT ;")


if __name__ == "__main__":
    name = sys.argv[1].removeprefix("compute-")
    globals()[name](*sys.argv[2:])
