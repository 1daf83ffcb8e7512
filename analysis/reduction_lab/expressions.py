"""The arithmetic in study files: sizes, models and effects. Nothing else can be run from one."""

import ast
import functools
import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import simpleeval

from reduction_lab.errors import LabError

UNITS = {"KiB": 2**10, "MiB": 2**20, "GiB": 2**30}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "ceil": math.ceil,
    "log2": lambda value: int(value).bit_length() - 1,
    "max": max,
    "min": min,
    "range": range,
    "sum": sum,
}


@functools.cache
def parse(text: str) -> ast.expr:
    """`2^25` is a power, and `4 KiB` a product."""
    source = re.sub(r"(?<=\d)\s*([KMG]iB)\b", r" * \1", text).replace("^", "**")
    try:
        return ast.parse(" ".join(source.split()), mode="eval").body
    except SyntaxError:
        raise LabError(f"'{text}' is not an arithmetic expression") from None


def free_names(text: str) -> list[str]:
    """Names that the caller must supply, in order of appearance."""
    nodes = [node for node in ast.walk(parse(text)) if isinstance(node, ast.Name)]
    bound = {node.id for node in nodes if isinstance(node.ctx, ast.Store)} | set(UNITS)
    ordered = sorted(nodes, key=lambda node: node.col_offset)
    called = {
        node.func.id
        for node in ast.walk(parse(text))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
    }
    return list(dict.fromkeys(node.id for node in ordered if node.id not in bound | called))


def attributes(text: str) -> list[tuple[str, str]]:
    """Every `case.quantity` in an expression, in order of appearance."""
    nodes = [node for node in ast.walk(parse(text)) if isinstance(node, ast.Attribute)]
    nodes.sort(key=lambda node: node.col_offset)
    return [(ast.unparse(node.value), node.attr) for node in nodes]


def _multiply(left: Any, right: Any) -> Any:
    """simpleeval's own takes an array of numbers for a sequence to repeat."""
    if isinstance(left, Sequence) or isinstance(right, Sequence):
        raise TypeError("only numbers can be multiplied")
    return left * right


def evaluate(
    text: str, names: Mapping[str, Any], functions: Mapping[str, Callable[..., Any]] | None = None
) -> Any:
    evaluator = simpleeval.EvalWithCompoundTypes(
        simpleeval.DEFAULT_OPERATORS | {ast.Mult: _multiply},
        {**FUNCTIONS, **(functions or {})},
        {**UNITS, **names},
    )
    try:
        return evaluator.eval(text, previously_parsed=parse(text))
    except (simpleeval.InvalidExpression, ArithmeticError, TypeError, ValueError) as error:
        raise LabError(f"'{text}' cannot be worked out: {error}") from None
