"""What one cell of a table says: a number, nothing, or text."""

import re
from collections.abc import Iterable
from unicodedata import normalize

import milkit

MISSING = frozenset(["", "?", "na", "n/a", "#n/a", "nan", "null", "none", "-", "."])

TOTALS = frozenset(["total", "totals", "grand total", "sum", "mean"])

_TRUTH = {"true": 1.0, "false": 0.0}
_NUMBER = re.compile(r"[+-]?(?:(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|inf|infinity)", re.ASCII)
_NEARLY_A_NUMBER = re.compile(r"[-+−(<>=~≤≥$€£\s]*[.,]?\d[\d.,'’\s]*(?:[eE][+-]?\d+)?[-%)$€£\s]*")
_WITH_COMMA = re.compile(r"[-+−]?\d*,\d+(?:[eE][+-]?\d+)?")
_WITH_POINT = re.compile(r"[-+−]?\d*\.\d+(?:[eE][+-]?\d+)?")
_MAYBE_THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2},\d{3}")
_LONGEST_NUMBER = 400


def to_number(cell: str, decimal_comma: bool = False) -> float | None:
    """Return a cell's value, NaN if it is missing, or None if it is not a number."""
    text = cell.strip().lower().replace("−", "-")
    if text in MISSING:
        return float("nan")
    if decimal_comma:
        text = swap_marks(text)
    return float(text) if _NUMBER.fullmatch(text) else _TRUTH.get(text)


def swap_marks(text: str) -> str:
    """Make decimal commas points. A point, which may separate thousands, stops being a number."""
    return text.replace(".", "·").replace(",", ".")


def is_word(cell: str) -> bool:
    """Say whether a cell is text: neither missing nor a number, however that is written."""
    if len(cell) > _LONGEST_NUMBER:
        return bool(cell.strip())
    return to_number(cell) is None and not _NEARLY_A_NUMBER.fullmatch(cell)


def is_figure(cell: str) -> bool:
    """Say whether a cell is meant as a number."""
    return not is_word(cell) and cell.strip().lower() not in MISSING


def uses_decimal_comma(cells: Iterable[str], *, semicolons: bool) -> bool:
    """Tell the decimal mark from a sample. ``1,234`` alone is a decimal only among semicolons."""
    texts = {cell.strip() for cell in cells if "," in cell or "." in cell}
    commas = [text for text in texts if "," in text and _WITH_COMMA.fullmatch(text)]
    if not commas:
        return semicolons and not texts
    points = sum(bool(_WITH_POINT.fullmatch(text)) for text in texts)
    if all(map(_MAYBE_THOUSANDS.fullmatch, commas)):
        return semicolons and not points
    return len(commas) >= points


def mark(text: str) -> str:
    """Put an apostrophe before a formula, and before text that reading would otherwise change."""
    bare = text.lstrip("'")
    fragile = not bare or bare != _tidy(bare) or bare.lower().rstrip(":") in TOTALS
    return f"'{text}" if fragile else milkit.protect_cell(text)


def unmark(cell: str) -> str:
    """Undo `mark`, or tidy a cell."""
    for text in (cell, cell.strip()):
        if text.startswith("'") and mark(text[1:]) == text:
            return text[1:]
    return _tidy(cell)


def _tidy(text: str) -> str:
    """Trim padding, and compose accents, which macOS may save as separate characters."""
    return normalize("NFC", text.strip())
