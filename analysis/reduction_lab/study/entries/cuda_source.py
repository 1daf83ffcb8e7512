"""The functions that a CUDA file defines, found without compiling it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from reduction_lab.study import cpp_tokens

# What precedes a function's body, once its tokens are joined by spaces.
HEAD = re.compile(r"(?P<name>\w+) \( (?P<parameters>.*) \)( noexcept)?( -> [^()]+)?$")
ATTRIBUTE = re.compile(
    r"__(launch_bounds|attribute|cluster_dims|maxnreg)__ \( (\( .*? \)|[^()])* \)"
)
SCOPE = re.compile(r'(?:^| )(?:namespace(?P<name>[\w :]*)|extern "C")$')
TEMPLATE = re.compile(r"template < (.*?) > ")


class Function(NamedTuple):
    name: str
    """With its namespaces."""
    is_kernel: bool
    template: tuple[str, ...]
    """Its template's parameters, as they are declared."""
    body: str
    """Its tokens, joined by spaces."""


def functions(text: str) -> Iterator[Function]:
    """Those that take a pointer and that the host can call or launch, outside any class."""
    code = (line for line in cpp_tokens.lines(text) if not cpp_tokens.is_directive(line))
    tokens = [token[0] for line in code for token in line]
    namespaces: list[str] = []
    start = place = 0
    while place < len(tokens):
        if tokens[place] == "{":
            head = ATTRIBUTE.sub("", " ".join(tokens[start:place]))
            if scope := SCOPE.search(head):
                namespaces.append((scope["name"] or "").replace(" ", ""))
            else:
                opening, place = place, _closing_brace(tokens, place)
                body = " ".join(tokens[opening + 1 : place])
                if found := _function(head, body, [*filter(None, namespaces)]):
                    yield found
                start = place = place + 1
                continue
        elif tokens[place] == "}":
            namespaces = namespaces[:-1]
        if tokens[place] in ("{", "}", ";"):
            start = place + 1
        place += 1


def _closing_brace(tokens: list[str], opening: int) -> int:
    depth = 0
    for place in range(opening, len(tokens)):
        depth += {"{": 1, "}": -1}.get(tokens[place], 0)
        if depth == 0:
            return place
    return len(tokens)


def _function(head: str, body: str, namespaces: list[str]) -> Function | None:
    found, words = HEAD.search(head), head.split()
    if not found or found["name"] == "main" or "*" not in found["parameters"]:
        return None
    if "__device__" in words and "__host__" not in words:
        return None
    template = TEMPLATE.search(head)
    return Function(
        "::".join([*namespaces, found["name"]]),
        "__global__" in words,
        tuple(template[1].split(" , ")) if template else (),
        body,
    )
