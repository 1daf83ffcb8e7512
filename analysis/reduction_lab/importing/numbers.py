"""Numbers as people type them."""

import re
from decimal import Decimal

from reduction_lab.core.errors import LabError

_WHOLE = r"\+?(\d{0,20}|[1-9]\d{0,2}([%s '’_]\d{3}){1,5})"
_FRACTION = r"([%s]\d{1,20})?(?<=\d)([eE][+-]?\d{1,2})?"
_SPELLINGS = {".": _WHOLE % "," + _FRACTION % ".", ",": _WHOLE % "." + _FRACTION % ","}


def decimal_mark(cells: set[str], delimiter: str) -> str:
    """What a table's unambiguous numbers use, else what its delimiter implies, else ""."""
    if shown := {next(iter(found)) for cell in cells if len(found := _readings(cell)) == 1}:
        return shown.pop() if len(shown) == 1 else ""
    usual, other = (",", ".") if delimiter == ";" else (".", ",")
    return "" if any(other in cell for cell in cells) else usual


def number(text: str, mark: str) -> Decimal:
    readings = _readings(text)
    if not any(readings.values()):
        raise LabError(f"'{text:.40}' is not a positive number. Correct it or remove the row.")
    if mark not in readings and len(set(readings.values())) > 1:
        small, large = sorted(readings.values())
        raise LabError(f"'{text}' could be {small} or {large}. Write {text}0 or {large}.")
    return readings.get(mark) or max(readings.values())


def count(text: str, mark: str = "") -> int | None:
    if not text:
        return None
    if power := re.fullmatch(r"(?:2 ?\^|2 ?\*\*|1 ?<<) ?(\d{1,2})", text):
        value = Decimal(2 ** int(power[1]))
    elif re.fullmatch(r"[1-9]\d{0,2}[.,](?!000)\d{3}", text):
        value = Decimal(re.sub(r"\D", "", text))  # a count has no fraction
    elif re.fullmatch(r"[1-9]\d{0,2}[.,]000", text) and text[-4] == mark:
        raise LabError(f"'{text}' could be {text[:-4]} or {text[:-4]}000. Write one of those.")
    elif _readings(text):
        value = number(text, mark)
    else:
        raise LabError(f"'{text:.40}' is not a count. Write it like 4194304 or 2^22.")
    if len(value.as_tuple().digits) > 1 and int(value.as_tuple().exponent) > 0:
        raise LabError(f"'{text}' may have been rounded by a spreadsheet. Write every digit.")
    if value > 2**53 or value % 1:
        raise LabError(f"'{text}' is not a whole number up to 2^53. Correct it.")
    return int(value)


def _readings(text: str) -> dict[str, Decimal]:
    """The value under each decimal mark that fits."""
    return {
        mark: Decimal(re.sub(rf"[^\deE+{mark}-]", "", text).replace(",", "."))
        for mark, spelling in _SPELLINGS.items()
        if re.fullmatch(spelling, text)
    }
