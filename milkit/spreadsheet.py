"""Writing CSV in which users' text stays text when a spreadsheet opens it."""

import csv
from collections.abc import Iterable
from typing import TextIO

from milkit.data.labels import label_key

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def protect_cell(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    risky = text.lstrip("'").startswith(_FORMULA_STARTS) and len(text) > 1
    return f"'{text}" if risky and not isinstance(label_key(text), float) else text


def write_csv(file: TextIO, rows: Iterable[Iterable[object]], delimiter: str = ",") -> None:
    """Write rows, with their text protected."""
    csv.writer(file, delimiter=delimiter, lineterminator="\n").writerows(
        [protect_cell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
