"""Times the cases of the study outside_checks with NVBench, on the first card.

    pip install 'cuda-bench[cu13]'
    ./reproduce measure outside_checks && python benchmarks/nvbench.py

It prints NVBench's own table, and then rows for experiments/literature/numbers.csv.
"""

import ctypes
import subprocess
import sys
from pathlib import Path

import pandas as pd
from cuda import bench

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "analysis"))

from reduction_lab.core import locks  # noqa: E402
from reduction_lab.core.wording import card_name  # noqa: E402
from reduction_lab.machine import cards  # noqa: E402
from reduction_lab.measure import setup  # noqa: E402
from reduction_lab.measure.planning import StudyPlan  # noqa: E402
from reduction_lab.study import validation  # noqa: E402

STUDY = "outside_checks"


def main() -> None:
    [device] = cards.choose_devices([])
    build = setup.build_for(device)
    plan = StudyPlan(STUDY, validation.load([STUDY])[STUDY], device)
    cases = list({(case.kernel, case.n): case for case in plan.cases}.values())
    library, table = build.folder / "nvbench_bridge.so", build.folder / "nvbench.csv"
    source = Path(__file__).with_name("nvbench_bridge.cu")
    options = ["-std=c++17", "-shared", "-cudart=shared", "-Xcompiler=-fPIC", "-o", str(library)]
    subprocess.run([build.toolchain.nvcc, *options, f"-I{ROOT}/experiments", source], check=True)
    bridge = ctypes.CDLL(library)

    def reduction(state: bench.State) -> None:
        case = cases[state.get_int64("case")]
        bridge.prepare(
            bytes(build.folder / f"modules/{plan.module(case).name}.so"), ctypes.c_size_t(case.n)
        )
        state.exec(
            lambda launch: bridge.launch(ctypes.c_void_p(launch.get_stream().addressof())),
            batched=False,
        )

    bench.register(reduction).add_int64_axis("case", list(range(len(cases))))
    with locks.hold_card(device):
        limits = ["--devices", str(device.ordinal), "--timeout", "1"]
        bench.run_all_benchmarks(["nvbench", *limits, "--markdown", "stdout", "--csv", str(table)])
    for case, seconds in zip(cases, pd.read_csv(table)["GPU Time (sec)"], strict=True):
        row = f"{card_name(device.name)},{case.kernel},f32,{case.n},,,time,{seconds * 1e6:.3f},us"
        print(f"nvbench,{row},cuda-bench {bench.__version__}; mean of its cold samples,")


if __name__ == "__main__":
    main()
