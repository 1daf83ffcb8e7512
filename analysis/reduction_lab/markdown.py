"""Filling the generated parts of the README and the docs.

A part lies between `<!-- generated: NAME -->` and `<!-- end -->`, and comes from the template
paper/markdown/NAME.md.
"""

import json
import re
from pathlib import Path

import jinja2

from reduction_lab import locations
from reduction_lab.files import write_atomically

PART = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def escape(value: object) -> str:
    return re.sub(r"([\\`*<>|$#\[\]])", r"\\\1", str(value))


def refresh(data: Path) -> None:
    if locations.INSTALLED:  # a user's own README is not ours to edit
        return
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(locations.PROJECT / "paper/markdown"),
        finalize=escape,
        undefined=jinja2.ChainableUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    content = json.loads(data.read_text())

    def fill(part: re.Match[str]) -> str:
        return part[1] + environment.get_template(f"{part[2]}.md").render(content) + part[3]

    folder = locations.workspace()
    for page in [*folder.glob("README.md"), *folder.glob("docs/*.md")]:
        text = page.read_text(encoding="utf-8")
        if (filled := PART.sub(fill, text)) != text:
            write_atomically(page, filled)
