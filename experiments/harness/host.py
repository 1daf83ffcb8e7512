"""Runs the driver inside this Python, so that it can call kernels in PyTorch, Triton or CuPy.

    python host.py LIBRARY MODE PLAN ...

This is the user's Python and not ours, so only the standard library can be counted on.
"""

import contextlib
import ctypes
import functools
import importlib.machinery
import importlib.util
import inspect
import json
import os
import re
import signal
import sys
import traceback
import types
from collections.abc import Callable
from pathlib import Path
from typing import Any

Request = dict[str, Any]
NUMPY = {"f16": "float16", "bf16": "bfloat16", "f32": "float32", "f64": "float64", "i8": "int8",
         "u8": "uint8", "i32": "int32", "u32": "uint32", "i64": "int64"}  # fmt: skip
ARGUMENTS = {
    "whole": ("input", "output", "n"),
    "arg": ("input", "output", "index", "n"),
    "dot": ("input", "second", "output", "n"),
    "rows": ("input", "output", "results", "length"),
    "segments": ("input", "offsets", "output", "n", "results"),
}


class Refusal(Exception):
    """The case is skipped, with this reason."""


@functools.cache
def framework_of(path: str) -> Any:
    """Whose arrays the file is given: CuPy's if it imports that and not PyTorch."""
    source = Path(path).read_bytes()
    imported = set(re.findall(rb"^\s*(?:import|from)\s+(\w+)", source, re.MULTILINE))
    name = "cupy" if b"cupy" in imported and b"torch" not in imported else "torch"
    try:
        framework = importlib.import_module(name)
    except ImportError as error:
        raise Refusal(f"{name} cannot be imported ({error}); see REDUCTION_LAB_PYTHON") from None
    if name == "torch" and not framework.version.cuda:
        raise Refusal("this PyTorch was built without CUDA")
    return framework


@functools.cache
def load(path: str) -> Any:
    file = Path(path).resolve()
    sys.path.append(str(file.parent))
    if not importlib.util.find_spec("task"):  # leaderboard entries import two type names from it
        sys.modules["task"] = task = types.ModuleType("task")
        task.__spec__ = importlib.util.spec_from_loader("task", None)
        vars(task).update(input_t=Any, output_t=Any)
    name = f"kernel_{Path(path).stem}"
    loader = importlib.machinery.SourceFileLoader(name, str(file))
    spec: Any = importlib.util.spec_from_loader(name, loader)
    sys.modules[name] = module = importlib.util.module_from_spec(spec)
    loader.exec_module(module)
    return module


def array(framework: Any, address: int, shape: tuple[int, ...], dtype: str) -> Any:
    """A view of the driver's memory."""
    interface = {
        "shape": shape,
        "typestr": "<i2" if dtype == "bf16" else f"<{dtype[0]}{int(dtype[1:]) // 8}",
        "data": (address if all(shape) else 0, False),
        "version": 2,
    }
    memory = types.SimpleNamespace(__cuda_array_interface__=interface)
    if framework.__name__ == "cupy":
        return framework.asarray(memory)
    return framework.as_tensor(memory, device="cuda").view(getattr(framework, NUMPY[dtype]))


def views(request: Request) -> dict[str, Any]:
    results, n = request["results"], request["n"]
    shapes = {
        "input": ((results, request["length"]) if request["task"] == "rows" else (n,), "dtype"),
        "second": ((n,), "dtype"),
        "output": ((results,), "result"),
        "offsets": ((results + 1,), "i32"),
        "index": ((1,), "i64"),
    }
    framework = framework_of(request["path"])
    return {
        name: array(framework, request[name], shape, request.get(dtype, dtype))
        for name, (shape, dtype) in shapes.items()
        if name in ARGUMENTS[request["task"]]
    }


def plan(request: Request) -> Request:
    framework = framework_of(request["path"])
    module = load(request["path"])
    if not hasattr(module, "solve") and not hasattr(module, "custom_kernel"):
        raise Refusal("it defines neither solve nor custom_kernel")
    if (framework.__name__, request["dtype"]) == ("cupy", "bf16"):
        raise Refusal("CuPy arrays cannot be given as bf16")
    if hasattr(module, "takes") and not module.takes(request["task"], request["dtype"]):
        raise Refusal("it does not take this task with this type")
    return {
        "note": f"{framework.__name__} {framework.__version__}",
        "destroys_input": bool(getattr(module, "DESTROYS_INPUT", False)),
        "on_current_stream": bool(getattr(module, "ON_CURRENT_STREAM", False)),
    }


RETURNED: dict[str, Any] = {}


def prepare_run(request: Request) -> Callable[[], None]:
    framework, module = framework_of(request["path"]), load(request["path"])
    arrays, names = views(request), ARGUMENTS[request["task"]]
    arguments = [arrays[name] if name in arrays else request[name] for name in names]
    if hasattr(module, "solve"):
        asked = inspect.getfullargspec(module.solve).kwonlyargs
        keywords = {name: request[name] for name in ("task", "op") if name in asked}
        call = functools.partial(module.solve, *arguments, **keywords)
    else:
        data = tuple(arrays[name] for name in names if name in arrays)
        call = functools.partial(module.custom_kernel, data)
    # The default stream waits for the driver's, but that wait would be between the two events.
    declared = getattr(module, "ON_CURRENT_STREAM", False)
    stream = framework.cuda.ExternalStream(request["stream"]) if declared else None

    def run() -> None:
        is_torch = stream is not None and framework.__name__ == "torch"
        with framework.cuda.stream(stream) if is_torch else stream or contextlib.nullcontext():
            result = call()
        RETURNED[request["path"]] = None if hasattr(module, "solve") else result

    return run


def deliver(request: Request) -> None:
    """What custom_kernel returns is its result."""
    returned = RETURNED.pop(request["path"], None)
    if returned is not None:
        arrays = views(request)
        parts = returned if isinstance(returned, tuple) else (returned,)
        for name, part in zip(("output", "index"), parts, strict=False):
            arrays[name][:] = part.reshape(-1) if hasattr(part, "reshape") else part


@functools.lru_cache(maxsize=64)
def step_for(text: bytes) -> Callable[[], Any]:
    """The same request comes many times, and making the arrays is no part of a kernel's time."""
    request = json.loads(text)
    if request["step"] == "run":
        return prepare_run(request)
    return functools.partial(plan if request["step"] == "plan" else deliver, request)


def reply_to(text: bytes) -> Request:
    try:
        return step_for(text)() or {}
    except Refusal as reason:
        return {"refusal": str(reason)}
    except BaseException as error:  # nothing can pass through the driver's frames
        traceback.print_exc()
        own = Path(json.loads(text)["path"]).resolve()
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f"line {frame.lineno}: " for frame in frames if Path(frame.filename) == own]
        said = " ".join(f"{type(error).__name__}: {error}".split())
        return {"error": "".join(lines[-1:]) + said[:400]}


def main() -> int:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    del sys.path[0]
    # A framework goes first, so that it finds the CUDA libraries that it came with.
    for case in json.loads(Path(sys.argv[3]).read_bytes()):
        if case["module"].endswith(".py"):
            with contextlib.suppress(Refusal):
                framework_of(case["module"])
    replies = [ctypes.create_string_buffer(1)]

    def host(text: bytes) -> int:
        replies[0] = ctypes.create_string_buffer(json.dumps(reply_to(text)).encode())
        return ctypes.addressof(replies[0])

    words = (ctypes.c_char_p * len(sys.argv))(*map(os.fsencode, sys.argv[1:]), None)
    callback = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_char_p)(host)
    return int(ctypes.CDLL(sys.argv[1]).reduction_lab_main(len(sys.argv) - 1, words, callback))


if __name__ == "__main__":
    status = main()
    sys.stdout.flush()
    os._exit(status)  # views of memory that is now freed must not be torn down
