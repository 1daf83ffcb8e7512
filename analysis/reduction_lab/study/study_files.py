"""Reading study files, with every mistake reported before anything is built."""

import re
import typing
from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

import pydantic
import yaml

from reduction_lab.core import locations
from reduction_lab.core.errors import LabError, nearest, progress
from reduction_lab.study import published_figures, schema
from reduction_lab.study.cases import SIZES
from reduction_lab.study.schema import NAME_PATTERN, Study

MAX_BYTES = 1_000_000
MAX_VALUES = 500_000
NAME_RULE = "lower-case letters, digits and underscores"
PROSE = (
    "title",
    "question",
    "says",
    "caption",
    "label",
    "x_label",
    "y_label",
    "found_in",
    "revised",
    "premise",
    "uncounted",
    "document",
)
SafeLoader: Any = yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader


class _Loader(SafeLoader):  # type: ignore[misc]
    """Catches what YAML would silently take for something else."""

    def construct_document(self, node: yaml.Node) -> Any:
        _refuse_nested_aliases(node)
        return super().construct_document(node)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        _refuse_thousands([part for pair in node.value for part in pair])
        seen = set()
        for key, value in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise LabError(f"line {key.start_mark.line + 1}: '{key.value}' is given twice")
                seen.add(key.value)
                if key.value in PROSE and isinstance(value, yaml.ScalarNode):
                    value.tag = value.tag if value.tag.endswith("null") else self.DEFAULT_SCALAR_TAG
                elif isinstance(value, yaml.SequenceNode):
                    _refuse_thousands(value.value, of_sizes=key.value in ("n", "bytes"))
                if key.value in SIZES:
                    self._keep_points(value)
        return dict(super().construct_mapping(node, deep))

    def _keep_points(self, node: yaml.Node) -> None:
        """YAML would read a size of 1.000 as 1. As text, it is refused for being ambiguous."""
        for size in node.value if isinstance(node, yaml.SequenceNode) else [node]:
            if isinstance(size, yaml.ScalarNode) and re.fullmatch(r"\d+\.\d{3}", size.value):
                size.tag = self.DEFAULT_SCALAR_TAG


def _in_base_ten(loader: _Loader, node: yaml.ScalarNode) -> Any:
    """To YAML, 0100 is 64 and 1:30 is 90."""
    if re.fullmatch(r"[-+]?0[\d_]+|.*:.*", node.value):
        base = 60 if ":" in node.value else 8
        raise LabError(
            f"line {node.start_mark.line + 1}: {node.value} is ambiguous, since YAML reads it in "
            f"base {base}. Write it with no leading zero or colon"
        )
    return SafeLoader.yaml_constructors[node.tag](loader, node)


_Loader.add_constructor("tag:yaml.org,2002:timestamp", _Loader.construct_yaml_str)
_Loader.add_constructor("tag:yaml.org,2002:int", _in_base_ten)
_Loader.add_constructor("tag:yaml.org,2002:float", _in_base_ten)


def _refuse_nested_aliases(root: yaml.Node) -> None:
    """A few lines of aliases within aliases can stand for more values than memory holds."""
    nodes = [root]
    for node in nodes:
        if isinstance(node, yaml.MappingNode):
            nodes += [value for _, value in node.value]
        elif isinstance(node, yaml.SequenceNode):
            nodes += node.value
        if len(nodes) > MAX_VALUES:
            raise LabError(f"with its aliases written out it has over {MAX_VALUES} values")


def _refuse_thousands(nodes: list[yaml.Node], of_sizes: bool = False) -> None:
    """In brackets, 1,000,000 is three numbers. But 128,256,512 may well be meant as three."""
    text, end = "", 0
    for node in nodes:
        if isinstance(node, yaml.ScalarNode) and node.value:
            text += ("," if node.start_mark.index == end + 1 else " ") + node.value
            end = node.end_mark.index
    for found in re.findall(r"(?<![^ ])\d{1,3}(?:,\d{3})+(?![^ ])", text):
        whole, line = int(found.replace(",", "")), nodes[0].start_mark.line + 1
        problem = f"line {line}: its commas make {found} several numbers. For one, write {whole}"
        if ",0" in found or (of_sizes and whole.bit_count() == 1):
            raise LabError(problem)
        if of_sizes:
            progress(f"warning: a study's {problem}; for several, put a space after each comma.")


def _every_file() -> dict[str, Path]:
    return locations.find("experiments/studies", ".yaml", ".yml")


def by_name() -> dict[str, Path]:
    return {name: path for name, path in _every_file().items() if re.match(NAME_PATTERN, name)}


def choose(names: Sequence[str]) -> dict[str, Path]:
    """The named studies, or all of them."""
    files = by_name()
    for name, path in _every_file().items():
        if name not in files and (name in names or not names):
            problem = f"{locations.shown(path)} is left out: a study's name has only {NAME_RULE}."
            if names:
                raise LabError(problem)
            progress(f"warning: {problem}")
    for name in names:
        if name not in files:
            raise LabError(f"There is no study '{name}'. {nearest(name, files)}")
    return {name: files[name] for name in names} or files


def read(path: Path) -> Study:
    """Checks the file's shape. `validation.validate` checks what it refers to."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise LabError(f"it is larger than the limit of {MAX_BYTES} bytes")
        return Study.model_validate(
            published_figures.filled_in(yaml.load(path.read_bytes(), _Loader))
        )
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else "?"
        problem = f"line {line}: {error.problem}"
        if "cannot start any token" in problem:
            problem += (
                ". Indent with spaces, not tabs, and quote a value that starts with @, ` or %"
            )
    except yaml.YAMLError:
        problem = "it is not text in UTF-8 or UTF-16; save it as UTF-8"
    except pydantic.ValidationError as error:
        problem = _explain(error)
    except (LabError, ValueError) as error:  # such as a number of thousands of digits
        problem = str(error)
    raise LabError(f"{locations.shown(path)}: {problem}")


def _explain(error: pydantic.ValidationError) -> str:
    # A mistyped key is also reported as a missing one, and a union reports every member.
    first = min(
        error.errors(), key=lambda e: (e["type"] != "extra_forbidden", isinstance(e["input"], list))
    )
    model, place = _locate(first["loc"])
    if first["type"] == "extra_forbidden":
        key = str(first["loc"][-1])
        return f"{place or 'top level'}: unknown key '{key}'. {nearest(key, model.model_fields)}"
    if first["type"] == "literal_error":
        allowed = first["ctx"]["expected"].replace(" or ", ", ").replace("'", "").split(", ")
        return (
            f"{place}: '{first['input']}' is not allowed. {nearest(str(first['input']), allowed)}"
        )
    if not place:
        return "it should hold keys such as 'title', 'question' and 'cases'"
    return f"{place}: {first['msg'].removeprefix('Value error, ')}"


def _locate(location: tuple[int | str, ...]) -> tuple[type[schema.Strict], str]:
    """The model in which an error lies, and its place without pydantic's union labels."""
    model: type[schema.Strict] = Study
    place = ""
    for part in location:
        if isinstance(part, int):
            place += f"[{part + 1}]"
        elif part in model.model_fields:
            place += f".{part}"
            annotation = model.model_fields[part].annotation
            for inner in (annotation, *typing.get_args(annotation)):
                if isinstance(inner, type) and issubclass(inner, schema.Strict):
                    model = inner
    return model, place.lstrip(".")


def as_yaml(study: Study) -> str:
    content = study.model_dump(mode="json", exclude_unset=True)
    return yaml.safe_dump(content, sort_keys=False, default_flow_style=None, width=100)
