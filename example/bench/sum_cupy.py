# CuPy: a file that imports it, and not PyTorch, is given CuPy's arrays.
import cupy


def solve(values: cupy.ndarray, output: cupy.ndarray, n: int) -> None:
    output[0] = values.sum()
