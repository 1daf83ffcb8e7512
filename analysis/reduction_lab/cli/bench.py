"""`bench`: with a GPU it runs the workflow, and without one it only compiles."""

from argparse import Namespace

from reduction_lab.cli.compile_only import compile_only
from reduction_lab.core.device import NOMINAL_DEVICE
from reduction_lab.core.errors import FAILED, progress
from reduction_lab.machine import cards
from reduction_lab.measure import setup
from reduction_lab.pipeline import benching
from reduction_lab.pipeline.request import Request, read_request


def bench(arguments: Namespace) -> int:
    request = read_request({k: v for k, v in vars(arguments).items() if k in Request.model_fields})
    try:
        [device] = cards.choose_devices([])
    except cards.NoGpu as why:
        device = None
        if not arguments.compile_only:
            progress(f"{why}\nSo the files are compiled, and not run.")
    if device and not arguments.compile_only:
        from reduction_lab.pipeline import engine

        engine.run("bench", request)
        return 0
    with benching.holding_the_stage():
        staged = benching.stage(request, device or NOMINAL_DEVICE)
        if not staged.kernels:
            return FAILED
        build = setup.build_for(device)
        status = max([compile_only(build, *k, staged.setting) for k in staged.kernels.items()])
    return status if staged.whole else FAILED
