"""Which function of a file is timed, and what to suggest when that is not clear."""

import dataclasses
import re
from pathlib import Path

from reduction_lab.core.errors import LabError
from reduction_lab.study import cpp_tokens
from reduction_lab.study.entries import cuda_source, python_source, suggesting

NAME = re.compile(r"(::)?\w+((::|\.)\w+)*(\s*<[\w\s,:<>*+-]*>)?")


@dataclasses.dataclass(frozen=True)
class Launch:
    """Of a bare kernel. 0 stands for an option that was not given."""

    block: int = 0
    per_block: int = 0
    grid: int = 0
    partials: bool = False


def _no_entry(problem: str, names: list[str], suggestion: str) -> LabError:
    if not names:
        return LabError(f"{problem}, and it has no other function that could be timed")
    return LabError(f"{problem}. The candidates are {', '.join(names)}. {suggestion}")


def in_cuda(path: Path, text: str, entry: str | None, launch: Launch) -> tuple[str, bool]:
    """The entry point's full name, and whether it is a bare kernel."""
    defined = list(cuda_source.functions(text))
    name, bracket, instance = (entry or "solve").partition("<")
    name = name.strip().removeprefix("::")
    exact = [function for function in defined if function.name == name]
    matches = exact or [function for function in defined if function.name.endswith(f"::{name}")]
    if len({function.name for function in matches}) > 1:
        raise LabError(f"{name} is in several namespaces: {', '.join(f.name for f in matches)}")
    if not matches:
        # A header or a macro may define it, and only the compiler can tell.
        if re.search(rf"\b{re.escape(name.rpartition('::')[2])}\b", _code(text)) or (
            entry and re.search(r'#\s*include\s*"', text)
        ):
            return entry or name, launch.block > 0
        suggestion = (
            suggesting.for_function(path, text, suggesting.likeliest(defined)) if defined else ""
        )
        raise _no_entry(f"it has no function {name}", [f.name for f in defined], suggestion)

    function = matches[0]
    if all(match.template for match in matches) and not bracket:
        raise LabError(
            f"{name} is a template, so name one instance. "
            + suggesting.for_function(path, text, function)
        )
    if len(matches) > 1 and not any(match.template for match in matches):
        raise LabError(f"{name} is overloaded. Give the one to time a name of its own")
    if function.is_kernel and not (launch.block and (launch.per_block or launch.grid)):
        raise LabError(
            f"{name} is a kernel, so it needs --block, and --per-block or --grid. "
            + suggesting.for_function(path, text, function)
        )
    return function.name + bracket + instance, function.is_kernel


def _code(text: str) -> str:
    return " ".join(word for word in cpp_tokens.significant(text) if not word.startswith('"'))


def in_python(path: Path, entry: str | None) -> str:
    tree = python_source.parse(path)
    found = entry or python_source.usual_entry(tree)
    if found and python_source.has_name(tree, found.partition(".")[0]):
        return found
    names = [
        name
        for name, node in python_source.definitions(tree).items()
        if not python_source.is_device_kernel(node) and not name.startswith(("_", "main", "test"))
    ]
    wanted = entry or "solve, custom_kernel or ModelNew"
    suggestion = f"To time {names[0]}:\n  {suggesting.command(path, names[0])}" if names else ""
    raise _no_entry(f"it does not define {wanted}", names, suggestion)
