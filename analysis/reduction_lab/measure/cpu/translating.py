"""Launches, shared variables and inline PTX as plain C++. Lines keep their numbers."""

import functools
import re
from collections.abc import Iterator

import yaml

from reduction_lab.core import locations
from reduction_lab.study import cpp_tokens

FOLDER = locations.PROJECT / "experiments/cpu"
Token = re.Match[str]
Edit = tuple[int, int, str]
"""The first and the last token to replace, and what takes their place."""
DEPTH = {"(": 1, "[": 1, ")": -1, "]": -1}
ANGLES = {"<": 1, ">": -1, ">>": -2}


def translate(text: str) -> str:
    tokens = [token for line in cpp_tokens.lines(text) for token in line]
    for first, last, new in reversed(list(_edits([token[0] for token in tokens]))):
        start, end = tokens[first].start(), tokens[last].end()
        text = text[:start] + new + "\n" * text.count("\n", start, end) + text[end:]
    return text


def _edits(words: list[str]) -> Iterator[Edit]:
    for place, word in enumerate(words):
        if word == "<<<":
            yield from _launch(words, place)
        elif word == "__shared__":
            yield _shared(words, place)
        elif word == "asm":
            yield _ptx(words, place)
        elif word == "__noinline__":  # as a macro, it would break the standard library's attributes
            yield place, place, ""


def _launch(words: list[str], opening: int) -> Iterator[Edit]:
    """A lambda calls the kernel, so that a template's arguments are still deduced."""
    first, depth = opening, 0
    while depth or not words[first].isidentifier() or words[first - 1] == "::":
        first -= 1
        depth += ANGLES.get(words[first], 0)
    kernel = " ".join(words[first:opening])
    yield first, opening, f"::cpu::launch([=](auto... each) {{ {kernel}(each...); }}, "
    closing = words.index(">>>", opening)
    yield closing, closing, ")"


def _shared(words: list[str], place: int) -> Edit:
    end = words.index(";", place)
    declaration = words[place + 1 : end]
    at = declaration.index("[") - 1 if "[" in declaration else len(declaration) - 1
    name = declaration[at]
    if words[place - 1] == "extern":
        element = re.sub(r"__align__ \( .*? \)", "", " ".join(declaration[:at]))
        return place - 1, end, f"auto* {name} = static_cast<{element}*>(::cpu::dynamic_shared());"
    member = " ".join(declaration)
    return (
        place,
        end,
        (f"struct {name}_ {{ {member}; }}; auto& {name} = ::cpu::shared<{name}_>().{name};"),
    )


@functools.cache
def _twins() -> dict[str, str]:
    return dict(yaml.safe_load((FOLDER / "ptx.yaml").read_bytes()))


def _ptx(words: list[str], place: int) -> Edit:
    last = words.index("(", place)
    statement, operands, depth = "", [], 1
    is_statement = True
    while depth:
        last += 1
        word = words[last]
        depth += DEPTH.get(word, 0)
        is_statement = is_statement and depth > 0 and word not in (":", "::")
        if is_statement:
            statement += word.strip('"')
        elif (word, depth) == ("(", 2):
            operands.append("(")
        elif depth > 1 or (word, depth) == (")", 1):
            operands[-1] += f" {word}"
    twin = _twins().get(statement, '::cpu::fail("its PTX is not in experiments/cpu/ptx.yaml");')
    return place, last, "[&] { " + re.sub(r"%(\d)", lambda n: operands[int(n[1])], twin) + " }()"
