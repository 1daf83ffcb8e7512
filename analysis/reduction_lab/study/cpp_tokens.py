"""C++ source as tokens, without its comments and layout."""

import re
from collections.abc import Iterator

TOKEN = re.compile(
    r"""
      (?P<comment> //(?:\\\n|[^\n])* | /\*.*?\*/ )
    | R"(?P<delimiter>[^\s()\\]*)\(.*?\)(?P=delimiter)"
    | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])*'
    | \.?\d(?:[eEpP][-+]|'\w|[\w.])* | \w+
    | <<< | >>> | <<= | >>= | \.\.\. | -> | \+\+ | -- | << | >> | && | \|\| | :: | \#\#
    | [-+*/%&|^<>=!]= | \\\n | \n | \S
    """,
    re.DOTALL | re.VERBOSE,
)


def lines(text: str) -> Iterator[list[re.Match[str]]]:
    """The tokens of each line, with continued lines joined."""
    line: list[re.Match[str]] = []
    for token in TOKEN.finditer(text + "\n"):
        if token[0] == "\n":
            yield line
            line = []
        elif not token["comment"] and token[0] != "\\\n":
            line.append(token)


def is_directive(line: list[re.Match[str]]) -> bool:
    return bool(line) and line[0][0] == "#"


def significant(text: str) -> Iterator[str]:
    """Every token, and the layout that the preprocessor reads."""
    for line in lines(text):
        yield from (token[0] for token in line)
        if is_directive(line):
            # `#define F(x)` takes an argument, and `#define F (x)` does not.
            takes_arguments = len(line) > 3 and text[line[2].end()] == "("
            yield "(\n" if takes_arguments and line[1][0] == "define" else "\n"
