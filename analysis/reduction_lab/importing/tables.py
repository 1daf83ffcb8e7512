"""Finding tables in text: delimited, aligned with spaces, or in Markdown."""

import csv
import itertools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from reduction_lab.core.errors import LabError
from reduction_lab.importing.rows import read_heading

MAX_LINES_ABOVE_HEADER = 50
BLANK = re.compile(r"[-–—:=+ ]*|#?n/?a|nan|null|none|-1([.,]0+)?", re.IGNORECASE)
_ALIGNED = " "
_REMARK = re.compile(r"# .*|(grand |sub)?totals?:?", re.IGNORECASE)


class Table(NamedTuple):
    headings: dict[int, str]  # the Markdown headings in force, by level
    caption: str
    line: int
    header: list[str]
    body: list[tuple[int, list[str]]]
    delimiter: str

    def rows(self, needed: int) -> Iterator[tuple[str, list[str]]]:
        """Each row's place and cells, of which it needs so many. A remark's are all empty."""
        width = max((i + 1 for i, name in enumerate(self.header) if name), default=0)
        for line, cells in self.body:
            filled = [cell for cell in cells if not BLANK.fullmatch(cell)]
            if not filled or cells == self.header:
                continue
            if len(cells) == 1 or _REMARK.fullmatch(filled[0]):
                cells = [""] * width
            # Aligned text cannot show an empty cell, so a short row there may have shifted.
            if any(cells[width:]) or len(cells) < (width if self.delimiter == _ALIGNED else needed):
                remedy = "Complete it, and quote any cell that holds the separator"
                raise LabError(f"line {line}: the row lacks the header's {width} cells. {remedy}.")
            yield f"line {line}", ["" if BLANK.fullmatch(cell) else cell for cell in cells]


def find(lines: list[str]) -> Iterator[Table]:
    """The table under the likeliest header, or in Markdown every table."""
    filled = [index for index, line in enumerate(lines) if line.strip()]
    ruled = {
        index
        for above, index, below in zip([-1, *filled], filled, filled[1:], strict=False)
        if "|" in lines[index] and re.fullmatch(r"(?=.*\|)(?=.*-)[-:|>\s]+", lines[below])
        # Within a table, a rule under figures or units only decorates it.
        if not (above >= 0 and "|" in lines[above] and re.search(r"\|[ *]*[\d(]", lines[index]))
    }
    first = filled[: MAX_LINES_ABOVE_HEADER + 1]
    scores = {(index, mark): _score(lines[index], mark) for index in first for mark in ",;\t| "}
    scores |= {(index, "|"): _score(lines[index], "|") + 2 for index in sorted(ruled)}
    if max(scores.values(), default=0) < 2:
        wanted = f"header like 'kernel, n, time_us' in its first {MAX_LINES_ABOVE_HEADER} lines"
        raise LabError(f"it is no reduction sample's or benchmark's output, and has no {wanted}.")
    best, delimiter = max(scores, key=scores.__getitem__)
    starts = sorted({best, *ruled}) if delimiter == "|" else [best]
    headings: dict[int, str] = {}
    for top, start, end in zip([0, *starts], starts, [*starts[1:], len(lines)], strict=False):
        above = "\n".join(lines[top:start])
        for marks, title in re.findall(r"(?m)^[ >]*(#+) (.*)", above):
            headings = {k: v for k, v in headings.items() if k < len(marks)}
            headings[len(marks)] = title.strip()
        (_, header), *body = _cells(lines[start:end], start, delimiter)
        if any(cells for _, cells in body):
            yield Table(headings, above.rpartition("\n#")[2], start + 1, header, body, delimiter)


def _score(line: str, delimiter: str) -> int:
    cells = next(_cells([line[:2000]], 0, delimiter), (0, []))[1]
    known = {read_heading(cell).role for cell in cells} - {""}
    return 2 * (len(known) + ("real_time" in cells)) + (len(cells) > 1)


def _cells(lines: list[str], start: int, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows of the lines that follow line `start`, each with the number of its last line."""
    from markdown_it import MarkdownIt  # the report imports this package and has no need of it

    inline = MarkdownIt("zero").enable(["emphasis", "backticks", "escape", "entity", "link"])
    if delimiter == _ALIGNED:
        lines, delimiter = [re.sub(r" {2,}", "\t", line.strip()) for line in lines], "\t"
    # Split here: a Markdown parser would pad or trim a ragged row without a word.
    if delimiter == "|" and lines[0].lstrip().startswith("|"):
        lines = [x.strip() if x.lstrip()[:1] == "|" or x.count("|") > 1 else "" for x in lines]
        lines = [x.replace('"', "&#34;") if x.count('"') % 2 else x for x in lines]  # ditto marks
        lines = [x.removeprefix("|").replace("\\|", "&#124;") for x in lines]
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            if delimiter == "|" and re.search(r"[*_`&\[\\]", "".join(cells)):
                spans = (inline.parseInline(cell.strip())[0].children or [] for cell in cells)
                cells = list(map(_without_markup, cells, spans))
            # A leading apostrophe is how spreadsheets, and our own CSV, mark text.
            yield start + reader.line_num, [" ".join(c.split()).removeprefix("'") for c in cells]
    except csv.Error as error:
        raise LabError(f"line {start + reader.line_num}: {error}. Check its quotes.") from None


def _without_markup(cell: str, tokens: list[Any]) -> str:
    """As it is, if joining its pieces could make another word or number, as with a footnote."""
    pieces = [token.content for token in tokens if token.content]
    is_glued = any(a[-1] != " " != b[0] for a, b in itertools.pairwise(pieces))
    has_two_numbers = sum(bool(re.search(r"\d", piece)) for piece in pieces) > 1
    return cell if is_glued or has_two_numbers else "".join(pieces)
