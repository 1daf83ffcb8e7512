"""Filling the generated parts of the README and the docs.

A part lies between `<!-- generated: NAME -->` and `<!-- end -->`, and comes from the template
paper/markdown/NAME.md.
"""

import json
import re
from pathlib import Path
from typing import Any

import jinja2

from reduction_lab.core import locations
from reduction_lab.core.files import write_atomically
from reduction_lab.render.pages.lesson_data import (
    ABSENT,
    DIFFERS,
    INFERRED,
    SUPPORTS,
    UNDECIDED,
    UNMEASURED,
)

PART = re.compile(r"(<!-- generated: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
DOUBTS = {
    INFERRED: "We infer that cause, and did not measure it.",
    ABSENT: "That result is not found on the {}.",
    DIFFERS: "That is not so on the {}.",
    UNDECIDED: "That is not decided on the {}.",
    UNMEASURED: "We have not measured that on the {}.",
}


def escape(value: object) -> str:
    return re.sub(r"([\\`*<>|$#\[\]])", r"\\\1", str(value))


class Quotes:
    """What a template may say of the data, as paper/data.typ does for the paper."""

    def __init__(self, content: dict[str, Any]) -> None:
        self.studies, self.gpus = content["studies"], content["gpus"]
        self.featured: list[str] = content["featured"]
        self.claims = {k: v for own in self.studies.values() for k, v in own["claims"].items()}

    def effect(self, claim: str, check: int = 0, scaled: bool = False, gpu: str = "") -> str:
        cards = self.claims.get(claim, {}).get("scaled" if scaled else "on", {})
        return self._figure({card: on["checks"][check] for card, on in cards.items()}, gpu)

    def number(self, study: str, name: str, gpu: str = "") -> str:
        cards = self.studies.get(study, {}).get("numbers", {})
        return self._figure({card: own[name] for card, own in cards.items()}, gpu)

    def _figure(self, by_card: dict[str, dict[str, Any]], gpu: str) -> str:
        """Of that card. Prose asks for none, and gets the first featured card or names another."""
        known = {card: one["text"] for card, one in by_card.items() if one["value"] is not None}
        if (wanted := gpu or self.featured[0]) in known:
            return str(known[wanted])
        others = (f"{text} ({self.gpus[card]['name']})" for card, text in known.items())
        return "–" if gpu else next(others, "not measured")

    def reproduction(self, claim: str) -> str:
        cards = self.claims.get(claim, {}).get("reproduction", {})
        return str(cards.get(self.featured[0]) or "not measured")

    def graded(self, grade: str = "", timed: bool = True) -> int:
        """How many published ratios of times, or else counts, have this grade or any grade."""
        grades = [self.reproduction(k) for k, own in self.claims.items() if own["timed"] == timed]
        return grades.count(grade) if grade else len(grades) - grades.count("not measured")

    def undecided(self, grade: str) -> int:
        """How many published ratios of times have this grade and an inconclusive verdict."""
        graded_at = (
            own["scaled" if own["source_card"] else "on"][self.featured[0]]
            for claim, own in self.claims.items()
            if own["timed"] and self.reproduction(claim) == grade
        )
        return sum(found["verdict"] == "inconclusive" for found in graded_at)

    def question(self, study: str) -> str:
        return str(self.studies[study]["lesson"]["headline"]["question"])

    def cause(self, study: str) -> str:
        """The answer to that question, and any card that does not bear it out."""
        cause = self.studies[study]["lesson"]["headline"]["cause"]
        doubts = [
            DOUBTS[state].format(self.gpus[gpu]["name"])
            for gpu, state in cause["on"].items()
            # A second card that has not measured the cause casts no doubt on it.
            if state != SUPPORTS and (state != UNMEASURED or gpu == self.featured[0])
        ]
        return " ".join([cause["says"], *dict.fromkeys(doubts)])


def write_parts(data: Path, parts: Path) -> None:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(locations.PROJECT / "paper/markdown"),
        finalize=escape,
        undefined=jinja2.ChainableUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    content = json.loads(data.read_text())
    texts = {
        Path(name).stem: environment.get_template(name).render(content, the=Quotes(content))
        for name in environment.list_templates()
    }
    write_atomically(parts, json.dumps(texts, indent=1))


def fill_pages(parts: Path) -> None:
    if locations.INSTALLED:  # a user's own README is not ours to edit
        return
    texts, folder = json.loads(parts.read_bytes()), locations.workspace()
    for page in [*folder.glob("README.md"), *folder.glob("docs/*.md")]:
        text = page.read_text(encoding="utf-8")
        if (filled := PART.sub(lambda part: part[1] + texts[part[2]] + part[3], text)) != text:
            write_atomically(page, filled)
