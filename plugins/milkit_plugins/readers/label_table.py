"""Joining a table of labels to bags, by id and never by position."""

import dataclasses
import re
from collections import Counter
from pathlib import Path
from unicodedata import normalize

import numpy as np

import milkit
from milkit_plugins.readers import names
from milkit_plugins.readers.assembly import with_decimal_points
from milkit_plugins.readers.grid import Grid, numbered
from milkit_plugins.readers.sheet import open_sheet

_FILE_SUFFIX = re.compile(r"\.(h5|hdf5|npy|pt|svs|tiff?|ndpi|mrxs|scn|czi|png|jpe?g)$", re.I)


def join_table(
    data: milkit.Dataset, path: Path, options: milkit.ReadOptions, *, labelled: bool = True
) -> milkit.Dataset:
    """Give bags the labels and the other columns of their rows in a table."""
    grid = open_sheet(path, options)
    rows = [[grid.text(cell) for cell in cells] for _, cells in grid.rows]
    known = {normalize("NFC", bag): bag for bag in data.bag_ids} | {b: b for b in data.bag_ids}
    if (
        grid.named
        and known.keys() & set(grid.names)
        and not any(map(names.is_bookkeeping, grid.names))
    ):
        # What looked like a header, being all words, is a bag's row.
        rows, grid.names = [grid.names, *rows], numbered(len(grid.names))
    key = _id_column(grid, rows, known, path, options)
    label = _label_column(grid, key, path, options) if labelled else None
    ids = [_as_bag_id(row[key], known) for row in rows]
    chosen = _match(ids, rows, data, path, options)
    if not chosen:
        raise milkit.MilkitError(f"No bag has one row in {path.name}.")
    columns = {
        names.split_prefix(title)[1] or f"column {c + 1}": [row[c] for row in chosen.values()]
        for c, title in enumerate(grid.names)
        if c not in (key, label) and (title or any(row[c] for row in rows))
    }
    labels = None if label is None else [row[label] for row in chosen.values()]
    table = milkit.group_rows(
        np.zeros((len(chosen), 1)),
        list(chosen),
        labels and with_decimal_points(labels, grid),
        dataclasses.replace(options, labels=None),
        columns=columns,
    )
    if len(table) < len(data):
        usable = set(table.bag_ids)
        data = data[np.array([bag in usable for bag in data.bag_ids])]
    joined = data.with_labels(*((table.labels, None) if labelled else (data.labels, data.task)))
    joined.bag_columns = data.bag_columns | table.bag_columns
    return joined


def _as_bag_id(cell: str, known: dict[str, str]) -> str:
    """Tables often give a slide's file name, where the bag has that name without its suffix."""
    return known.get(cell, known.get(_FILE_SUFFIX.sub("", cell), cell))


def _id_column(
    grid: Grid,
    rows: list[list[str]],
    known: dict[str, str],
    path: Path,
    options: milkit.ReadOptions,
) -> int:
    """Return the column that the user names, or else the one that names the most bags."""
    if options.bag_column is not None and not str(options.bag_column).isdigit():
        column = names.lookup(grid.names, options.bag_column)
        if column is not None:
            return column
    columns = range(len(grid.names))
    matches = [len({_as_bag_id(row[c], known) for row in rows} & known.keys()) for c in columns]
    if not any(matches):
        raise milkit.MilkitError(
            f"No column of {path.name} holds bag ids such as {names.quoted(sorted(known), 3)}. "
            f"Its first row is {names.quoted(rows[0] if rows else [])}."
        )
    matching = [c for c in columns if matches[c]]
    # A saved row index can match numbered bags better than their own column does.
    named = names.first_named(grid.names, names.BAG + names.ROW_ID, matching)
    if named is not None:
        return named
    best = [c for c in columns if matches[c] == max(matches)]
    if len({tuple(row[c] for row in rows) for c in best}) > 1:
        raise milkit.MilkitError(
            f"Several columns of {path.name} could be the bag ids: "
            f"{names.quoted([grid.names[c] for c in best])}. Head the right one 'bag'."
        )
    return best[0]


def _label_column(grid: Grid, key: int, path: Path, options: milkit.ReadOptions) -> int | None:
    if options.label_column is not None:
        return names.require(grid.names, options.label_column)
    rest = [c for c in range(len(grid.names)) if c != key]
    column = names.first_named(grid.names, names.LABEL + names.ACTIVITY, rest)
    rest = [c for c in rest if not names.is_bookkeeping(grid.names[c])]
    if column is None and len(rest) == 1:
        return rest[0]
    if column is None and options.like is None:
        raise milkit.MilkitError(
            f"Name the labels of {path.name} with --label-column. "
            f"Its columns are {names.quoted(grid.names)}."
        )
    return column


def _match(
    ids: list[str],
    rows: list[list[str]],
    data: milkit.Dataset,
    path: Path,
    options: milkit.ReadOptions,
) -> dict[str, list[str]]:
    """Return each bag's row, in the bags' order. Report missing, extra and repeated ids."""
    counts, known = Counter(ids), set(data.bag_ids)
    versions: dict[str, set[tuple[str, ...]]] = {}
    for bag, row in zip(ids, rows, strict=True):
        versions.setdefault(bag, set()).add(tuple(row))
    chosen: dict[str, list[str]] = {}
    for bag in data.bag_ids:
        if len(versions.get(bag, ())) == 1:
            chosen[bag] = list(*versions[bag])
            if counts[bag] > 1:
                options.report(f"Repeated rows in {path.name}", repr(bag), fatal=False)
        elif bag in versions:
            what = f"Ids repeated in {path.name} with different values"
            options.report_bad(what, repr(bag), "Keep one row of each")
        elif options.like is not None:
            chosen[bag] = [""] * len(rows[0])
        else:
            options.report_bad(f"Bags missing from {path.name}", repr(bag), "Add their rows")
    for bag in (bag for bag in counts if bag not in known):
        options.report(f"Extra ids in {path.name}, which match no bag", repr(bag), fatal=False)
    return chosen
