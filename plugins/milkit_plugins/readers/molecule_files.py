"""SDF and SMILES files as grids, whose first column is the structure."""

import re
from collections.abc import Iterator
from pathlib import Path

import milkit
from milkit_plugins.readers.grid import Grid
from milkit_plugins.readers.text import read_lines

_PROPERTY = re.compile(r"^>[^<\n]*<([^>\n]*)>[^\n]*\n((?:[^\n]+\n)*)", re.MULTILINE)


def open_sdf(path: Path) -> Grid:
    """Return one row a record: its connection table, its title, and its properties."""
    records = []
    for text in _records(path):
        block, end, rest = text.partition("M  END")
        properties = {name: value.strip() for name, value in _PROPERTY.findall(rest)}
        records.append((block + end, text.partition("\n")[0].strip(), properties))
    if not records:
        raise milkit.MilkitError("It has no molecule.")
    titles = list(dict.fromkeys(name for _, _, properties in records for name in properties))
    rows = (
        (number, [block, title, *(properties.get(name, "") for name in titles)])
        for number, (block, title, properties) in enumerate(records, 1)
    )
    return Grid(["molfile", "title", *titles], rows, bag=1 if any(r[1] for r in records) else None)


def _records(path: Path) -> Iterator[str]:
    lines: list[str] = []
    for line in read_lines(path):
        if line.startswith("$$$$"):
            yield "".join(lines)
            lines = []
        else:
            lines.append(line.rstrip() + "\n")
    if "".join(lines).strip():
        yield "".join(lines)


def open_smi(path: Path) -> Grid:
    """Return one row a line: the SMILES, and the name that follows it."""
    lines = [
        (number, [*line.strip().split(maxsplit=1), ""][:2])
        for number, line in enumerate(read_lines(path), 1)
        if line.strip() and not line.startswith("#") and line.split()[0].lower() != "smiles"
    ]
    return Grid(["smiles", "name"], iter(lines))
