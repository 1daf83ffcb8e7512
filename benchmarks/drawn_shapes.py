"""Draws reductions from a seed: an operation, a type, a shape, some of its axes and a view."""

import itertools
import random
from typing import NamedTuple

OPERATIONS = ("sum", "mean", "var_mean", "norm", "logsumexp", "max", "argmax")
OF_INTEGERS = ("sum", "max", "argmax")
USUAL_TYPES = ("float16", "bfloat16", "float32")
OTHER_TYPES = ("float64", "int64", "int32", "int8", "uint8", "bool")
VIEWS = ("permuted", "sliced", "stepped")
COUNTS = {"dense": 150, "other": 48, "small": 48}


class Case(NamedTuple):
    group: str
    operation: str
    dtype: str
    shape: tuple[int, ...]
    axes: tuple[int, ...]
    view: str
    strides: tuple[int, ...]
    offset: int


def draw(group: str, seed: int) -> list[Case]:
    """`other` has views and the other types, and `small` has 2^10 to 2^22 elements."""
    chance = random.Random(f"{group} {seed}")
    return [_case(chance, group, is_odd=number % 2 == 1) for number in range(COUNTS[group])]


def _case(chance: random.Random, group: str, is_odd: bool) -> Case:
    shape = _shape(chance, chance.uniform(*((10, 22) if group == "small" else (22, 27))), is_odd)
    view = chance.choice(VIEWS) if group == "other" and chance.random() < 0.5 else ""
    dtype = chance.choice(OTHER_TYPES if group == "other" and not view else USUAL_TYPES)
    # PyTorch has no argmax of bool.
    operations = OPERATIONS if "float" in dtype else OF_INTEGERS[: 2 if dtype == "bool" else 3]
    operation = chance.choice(operations)
    count = 1 if operation == "argmax" else chance.randint(1, len(shape) - 1)
    axes = tuple(sorted(chance.sample(range(len(shape)), count)))
    return Case(group, operation, dtype, shape, axes, view, *_layout(chance, shape, view))


def _shape(chance: random.Random, bits: float, is_odd: bool) -> tuple[int, ...]:
    """Each axis gets one bit, and the other bits are split at random."""
    rank = chance.randint(2, 4)
    cuts = [0, *sorted(chance.uniform(0, bits - rank) for _ in range(rank - 1)), bits - rank]
    shares = [1 + high - low for low, high in itertools.pairwise(cuts)]
    if is_odd:
        return tuple(round(2**share) for share in shares)
    return tuple(2 ** round(share) if share < 3 else 8 * round(2**share / 8) for share in shares)


def _layout(
    chance: random.Random, shape: tuple[int, ...], view: str
) -> tuple[tuple[int, ...], int]:
    """A slice drops the first index of one axis, and a step takes every second index of one."""
    order = dense = list(range(len(shape)))
    while view == "permuted" and order == dense:
        order = chance.sample(dense, len(dense))
    changed = chance.choice(dense)
    strides, stride, offset = [0] * len(shape), 1, 0
    for axis in reversed(order):
        is_sliced, is_stepped = (axis == changed and view == kind for kind in VIEWS[1:])
        strides[axis] = stride * (2 if is_stepped else 1)
        offset += stride * is_sliced
        stride = strides[axis] * (shape[axis] + is_sliced)
    return tuple(strides), offset
