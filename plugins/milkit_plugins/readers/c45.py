"""The reader of C4.5 files, as the UCI repository publishes Musk."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import milkit
from milkit_plugins.readers.assembly import assemble
from milkit_plugins.readers.cells import is_word
from milkit_plugins.readers.grid import Grid, Row, numbered
from milkit_plugins.readers.names import set_aside
from milkit_plugins.readers.text import read_lines

_COMMENT = re.compile(r"(?<!\\)\|.*")
_COMMA = re.compile(r"(?<!\\),")
_END_OF_ENTRY = re.compile(r"(?<!\\)\.(?=\s|$)|\n(?=[^\n:,]*:)")


@dataclass
class C45Reader(milkit.Reader):
    """C4.5 rows of bag, instance, features and class, with or without a .names file."""

    name = "c45"
    suffixes = (".data", ".test")
    has_columns = True

    def __call__(self, path: Path, options: milkit.ReadOptions) -> milkit.Dataset:
        rows = _rows(read_lines(path))
        if (first := next(rows, None)) is None:
            raise milkit.MilkitError("It has no rows of data.")
        width = len(first[1])
        grid = Grid(numbered(width), _of_width(chain([first], rows), width, options), named=False)
        attributes = _attributes(path.with_suffix(".names"), width, options)
        if attributes is None:
            _tell_roles(grid, options)
        else:
            _declare(grid, attributes)
        return assemble(grid, options)


def _values(text: str) -> list[str]:
    if "\\" not in text:
        return [value.strip() for value in text.split(",")]
    return [re.sub(r"\\(.)", r"\1", value.strip()) for value in _COMMA.split(text)]


def _rows(lines: Iterable[str]) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        if text := (_COMMENT.sub("", line) if "|" in line else line).strip():
            yield number, _values(text.removesuffix("."))


def _of_width(rows: Iterable[Row], width: int, options: milkit.ReadOptions) -> Iterator[Row]:
    for number, cells in rows:
        if len(cells) == width:
            yield number, cells
        else:
            kind = f"Rows that do not have the first row's {width} values"
            options.report(kind, f"row {number} has {len(cells)}")


def _attributes(
    path: Path, width: int, options: milkit.ReadOptions
) -> list[tuple[str, list[str]]] | None:
    """Return the names and values that a .names file declares, if it describes these rows."""
    if not path.is_file():
        return None
    text = "\n".join(_COMMENT.sub("", line).strip() for line in read_lines(path))
    entries = [entry.partition(":") for entry in _END_OF_ENTRY.split(text) if entry.strip()][1:]
    if entries and all(colon for _, colon, _ in entries) and width - len(entries) in (0, 1):
        return [(name.strip(), _values(values)) for name, _, values in entries]
    # Many .names files are prose.
    options.report(f"{path.name} does not declare these {width} columns; ignored.", fatal=False)
    return None


def _declare(grid: Grid, attributes: list[tuple[str, list[str]]]) -> None:
    if len(attributes) < len(grid.names):
        grid.label = len(attributes)
    grid.named = True
    grid.names = [name for name, _ in attributes] + ["class"] * (grid.label is not None)
    for column, (name, values) in enumerate(attributes):
        if values in (["ignore"], ["label"]):
            grid.names[column] = set_aside(name)
        elif len(values) > 1 and any(map(is_word, values)):
            grid.levels[column] = values


def _tell_roles(grid: Grid, options: milkit.ReadOptions) -> None:
    """Without names, leading text is the bag and then the instance, and the class is last."""
    width = len(grid.names)
    if width > 2 and any(map(is_word, grid.sampled(0))):
        grid.bag = 0
        grid.instance = 1 if any(map(is_word, grid.sampled(1))) else None
    rest = width - (grid.bag is not None) - (grid.instance is not None)
    if rest != len(options.model_features or ()):
        grid.label = width - 1
