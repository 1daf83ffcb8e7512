"""Setting the text under paper/: the PDF, and the generated parts of the README and the docs."""

import json
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from reduction_lab.core import locations
from reduction_lab.core.errors import LabError

FOLDER = locations.PROJECT / "paper"
SOURCES = ("**/*.typ", "studies/*/*.json")


class Typeset(NamedTuple):
    pdf: bytes
    parts: dict[str, str]
    """Markdown, by the name of its place."""
    unsupported: list[str]
    """Why each sentence that has lost its support did so."""
    main_pages: int


def typeset(data: Mapping[str, Any], figures: Mapping[str, bytes]) -> Typeset:
    try:
        import typst  # only here: a machine that measures need not have it
    except ImportError:
        raise LabError("The paper needs Typst: pip install typst.") from None

    sources = (path for pattern in SOURCES for path in FOLDER.glob(pattern))
    files = {path.relative_to(FOLDER): path.read_bytes() for path in sources}
    files |= {Path("figures", name): svg for name, svg in figures.items()}
    files[Path("data.json")] = json.dumps(data, allow_nan=False).encode()
    # Typst reads from one tree, and the sources may be in a read-only package.
    locations.build_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=locations.build_folder()) as tree:
        for name, content in files.items():
            (tree / name).parent.mkdir(parents=True, exist_ok=True)
            (tree / name).write_bytes(content)
        try:
            paper, pages = (
                typst.Compiler(f"{tree}/{name}.typ", ignore_system_fonts=True)
                for name in ("paper", "pages")
            )
            pdf = paper.compile(format="pdf")
            parts = json.loads(pages.query("<generated>", field="value"))
            unsupported = json.loads(paper.query("<unsupported>", field="value"))
            [main_pages] = json.loads(paper.query("<last-main-page>", field="value"))
        except typst.TypstError as error:
            said = re.sub(rf"\S*{Path(tree).name}", "paper", error.diagnostic.strip())
            raise LabError(f"Typst could not set the paper: {said}") from None
    assert isinstance(pdf, bytes)
    return Typeset(pdf, dict(parts), [*dict.fromkeys(unsupported)], main_pages)
