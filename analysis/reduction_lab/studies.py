"""Reading study files, with every mistake reported before anything is built."""

import typing
from collections.abc import Hashable, Iterable
from pathlib import Path
from typing import Any

import pydantic
import yaml

from reduction_lab import locations, schema
from reduction_lab.errors import LabError, nearest
from reduction_lab.schema import Study

MOST_BYTES = 1_000_000


class _Loader(yaml.CSafeLoader if yaml.__with_libyaml__ else yaml.SafeLoader):  # type: ignore[misc]
    """YAML would silently keep the last of two equal keys."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if isinstance(key, yaml.ScalarNode):
                if key.value in seen:
                    raise LabError(f"line {key.start_mark.line + 1}: '{key.value}' is given twice")
                seen.add(key.value)
        return dict(super().construct_mapping(node, deep))


def study_files() -> dict[str, Path]:
    return locations.find("experiments/studies/*.yml") | locations.find(
        "experiments/studies/*.yaml"
    )


def choose(names: Iterable[str]) -> dict[str, Path]:
    """The named studies, or all of them."""
    files = study_files()
    for name in names:
        if name not in files:
            raise LabError(f"There is no study '{name}'. {nearest(name, files)}")
    return {name: files[name] for name in names} or files


def shown(path: Path) -> str:
    roots = (root for root in locations.roots() if path.is_relative_to(root))
    return str(path.relative_to(next(roots, path.parent)))


def read(path: Path) -> Study:
    """Checks the file's shape. `validation.validate` checks what it refers to."""
    try:
        if path.stat().st_size > MOST_BYTES:
            raise LabError(f"it is larger than the limit of {MOST_BYTES} bytes")
        return Study.model_validate(yaml.load(path.read_bytes(), _Loader))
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
    except LabError as error:
        problem = str(error)
    raise LabError(f"{shown(path)}: {problem}")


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
