"""Writing a Dataset as delimited text that reads back as it was."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import numpy as np

import milkit
from milkit.typing import Array
from milkit_plugins.readers import names
from milkit_plugins.readers.cells import mark

_NEEDS_QUOTES = re.compile(r'[\t;,|"\r\n]')


def write_instances(data: milkit.Dataset, path: Path, separator: str) -> None:
    """Write one row an instance: its bag, label and columns, then its features."""
    features = [f"x{column + 1}" for column in range(data.n_features)]
    if data.feature_names is not None:
        features = [_feature_heading(name) for name in data.feature_names]

    def rows() -> Iterator[list[str]]:
        with milkit.progress("Writing rows", data.n_instances) as advance:
            for block in data.blocks():
                leading = zip(*map(_cells, _leading_columns(block).values()), strict=True)
                for cells, values in zip(leading, block.instances[:], strict=True):
                    yield [*cells, *map(repr, values.tolist())]
                advance(block.n_instances)

    _write(path, [*_leading_columns(next(data.blocks())), *features], rows(), separator)


def write_bag_columns(data: milkit.Dataset, path: Path) -> None:
    """Write one row a bag: its id and its columns."""
    columns = {"bag": data.bag_ids} | _flattened("bag", data.bag_columns)
    _write(path, columns, zip(*map(_cells, columns.values()), strict=True), ",")


def _leading_columns(block: milkit.Dataset) -> dict[str, Array]:
    of_bags = {"bag": block.bag_ids} | ({} if block.labels is None else {"label": block.labels})
    of_bags |= _flattened("bag", block.bag_columns)
    columns = {name: np.repeat(values, block.bag_sizes) for name, values in of_bags.items()}
    if block.instance_ids is not None:
        columns["instance"] = block.instance_ids
    return columns | _flattened("instance", block.instance_columns)


def _flattened(prefix: str, columns: Mapping[str, Array]) -> dict[str, Array]:
    flat = {}
    for name, values in columns.items():
        for k, part in enumerate(values.reshape(len(values), -1).T):
            flat[f"{prefix}:{name}" + (f"[{k}]" if values.ndim > 1 else "")] = part
    return flat


def _feature_heading(name: str) -> str:
    """Declare a feature whose name would give it another role."""
    label_like = names.plain(name) in (*names.ACTIVITY, "y")
    mistakable = label_like or names.is_bookkeeping(name) or names.split_prefix(name)[0]
    return f"feature:{name}" if mistakable else name


def _cells(values: Array) -> list[str]:
    return [_quoted(v) if isinstance(v, str) else str(v) for v in values.tolist()]


def _quoted(text: str) -> str:
    """Quote every possible separator, so that the file's own is never in doubt."""
    text = mark(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _write(
    path: Path, header: Iterable[str], rows: Iterable[Iterable[str]], separator: str
) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(separator.join(map(_quoted, header)) + "\n")
        file.writelines(separator.join(row) + "\n" for row in rows)
