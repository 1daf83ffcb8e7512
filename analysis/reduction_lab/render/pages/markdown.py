"""Filling the generated parts of the README and the docs, which paper/pages.typ writes."""

import re
from collections.abc import Mapping

from reduction_lab.core import locations
from reduction_lab.core.files import write_atomically

PART = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def fill_pages(texts: Mapping[str, str]) -> None:
    if locations.INSTALLED:  # a user's own README is not ours to edit
        return
    folder = locations.workspace()
    for page in [*folder.glob("README.md"), *folder.glob("docs/*.md")]:
        text = page.read_text(encoding="utf-8")
        if (filled := PART.sub(lambda part: part[1] + texts[part[2]] + part[3], text)) != text:
            write_atomically(page, filled)
