"""The arithmetic in study files: sizes, models and effects. Nothing else can be run from one."""

import ast
import functools
import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import simpleeval

from reduction_lab.core.errors import LabError

MAX_TERMS = 400
MAX_BITS = 1024
MAX_STEPS = 1_000_000  # of every range() in one expression together
UNITS = {"KiB": 2**10, "MiB": 2**20, "GiB": 2**30}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "ceil": math.ceil,
    "log2": lambda value: int(value).bit_length() - 1,
    "max": max,
    "min": min,
    "sum": sum,
}


@functools.cache
def parse(text: str) -> ast.expr:
    """`2^25` is a power, and `4 KiB` a product."""
    if len(re.findall(r"[\w.]+", text)) > MAX_TERMS:
        raise LabError(f"'{text:.40}...' has more terms than the limit of {MAX_TERMS}")
    source = re.sub(r"(?<=\d)\s*([KMG]iB)\b", r" * \1", text).replace("^", "**")
    try:
        return ast.parse(" ".join(source.split()), mode="eval").body
    except (SyntaxError, MemoryError, RecursionError):
        raise LabError(f"'{text}' is not an arithmetic expression") from None


@functools.cache
def free_names(text: str) -> tuple[str, ...]:
    """Names that the caller must supply, in order of appearance."""
    nodes = [node for node in ast.walk(parse(text)) if isinstance(node, ast.Name)]
    bound = {node.id for node in nodes if isinstance(node.ctx, ast.Store)} | set(UNITS)
    ordered = sorted(nodes, key=lambda node: node.col_offset)
    called = {
        node.func.id
        for node in ast.walk(parse(text))
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
    }
    return tuple(dict.fromkeys(node.id for node in ordered if node.id not in bound | called))


def attributes(text: str) -> list[tuple[str, str]]:
    """Every `case.quantity` in an expression, in order of appearance."""
    nodes = [node for node in ast.walk(parse(text)) if isinstance(node, ast.Attribute)]
    nodes.sort(key=lambda node: node.col_offset)
    return [(ast.unparse(node.value), node.attr) for node in nodes]


def operands(text: str) -> set[str]:
    """The names and quantities that are calculated with, and not only compared."""
    nodes: list[ast.AST] = [parse(text)]
    for node in nodes:
        if not isinstance(node, ast.Compare | ast.Attribute):
            nodes += ast.iter_child_nodes(node)
    names = {node.id for node in nodes if isinstance(node, ast.Name)}
    return names | {node.attr for node in nodes if isinstance(node, ast.Attribute)}


def check_size(text: str) -> None:
    """Works out each part that needs no measurement, so that a huge one is refused at once."""
    for node in ast.walk(parse(text)):
        if isinstance(node, ast.BinOp | ast.Call) and not free_names(part := ast.unparse(node)):
            evaluate(part, {})


def _within_limit(bits: float) -> None:
    if bits > MAX_BITS:
        raise OverflowError(f"a number is past the limit of 2^{MAX_BITS}")


def _multiply(left: Any, right: Any) -> Any:
    """simpleeval's own takes an array of numbers for a sequence to repeat."""
    if isinstance(left, Sequence) or isinstance(right, Sequence):
        raise TypeError("only numbers can be multiplied")
    if isinstance(product := left * right, int):
        _within_limit(product.bit_length())
    return product


def _power(base: Any, exponent: Any) -> Any:
    if isinstance(base, int) and isinstance(exponent, int):
        _within_limit((base.bit_length() - 1) * exponent)
    return base**exponent


def evaluate(
    text: str, names: Mapping[str, Any], functions: Mapping[str, Callable[..., Any]] | None = None
) -> Any:
    steps = 0

    def limited_range(*ends: int) -> range:
        nonlocal steps
        steps += len(range(*ends)[: MAX_STEPS + 1])
        if steps > MAX_STEPS:
            raise OverflowError(f"its ranges are longer than the limit of {MAX_STEPS}")
        return range(*ends)

    evaluator = simpleeval.EvalWithCompoundTypes(
        simpleeval.DEFAULT_OPERATORS | {ast.Mult: _multiply, ast.Pow: _power},
        {**FUNCTIONS, "range": limited_range, **(functions or {})},
        {**UNITS, **names},
    )
    try:
        return evaluator.eval(text, previously_parsed=parse(text))
    except (
        simpleeval.InvalidExpression, ArithmeticError, TypeError, ValueError, RecursionError
    ) as error:  # fmt: skip
        raise LabError(f"'{text:.200}' cannot be worked out: {error}") from None
