"""From a grid of text to a Dataset, without ever holding the text."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

import numpy as np

import milkit
from milkit.typing import Floats
from milkit_plugins.readers.cells import is_figure, swap_marks, to_number, uses_decimal_comma
from milkit_plugins.readers.features import FeatureParser
from milkit_plugins.readers.grid import Grid, Row
from milkit_plugins.readers.names import split_prefix
from milkit_plugins.readers.roles import Roles, assign_roles, feature_names

_BATCH_CELLS = 2**14
_FEWEST_ROWS_OF_AN_INDEX = 8


class _Texts(dict[str, str]):
    """Maps a cell to its text, so that a million rows of one bag share one string."""

    def __init__(self, clean: Callable[[str], str]) -> None:
        self.clean = clean

    def __missing__(self, cell: str) -> str:
        text = self[cell] = self.clean(cell)
        return text


def assemble(grid: Grid, options: milkit.ReadOptions, **details: Any) -> milkit.Dataset:
    """Read a grid's rows into bags. `details` are further keywords of the Dataset."""
    if not grid.sample:
        raise milkit.MilkitError("It has no rows of data.")
    roles = assign_roles(grid, options)
    titles = [name for column in roles.features for name in feature_names(grid, column)]
    instances, cells = _read_rows(grid, roles, len(titles), options)
    _report_counters(instances, titles, options)
    if roles.bag is None:
        options.report(
            "No column names the bags, so each row is a bag. If one does, give --bag-column.",
            fatal=False,
        )
        if roles.row_id is not None and len(set(cells[roles.row_id])) == len(instances):
            roles.bag = roles.row_id
            roles.others.remove(roles.row_id)
    bags, labels, instance_ids = (
        None if column is None else cells[column]
        for column in (roles.bag, roles.label, roles.instance)
    )
    kept: dict[bool, dict[str, list[str]]] = {False: {}, True: {}}
    for column in roles.others:
        prefix, name = split_prefix(grid.names[column])
        group = kept[prefix == "instance"]
        group[name if name and name not in group else f"column {column + 1}"] = cells[column]
    return milkit.group_rows(
        instances,
        bags,
        labels and with_decimal_points(labels, grid),
        options,
        instance_ids=instance_ids,
        columns=kept[False],
        instance_columns=kept[True],
        feature_names=titles if grid.named else None,
        **details,
    )


def with_decimal_points(labels: list[str], grid: Grid) -> list[str]:
    """Respell real labels that have decimal commas, and refuse those that may have thousands."""
    distinct = set(labels)
    if not any("," in cell and is_figure(cell) for cell in distinct):
        return labels
    if not (grid.decimal_comma or uses_decimal_comma(distinct, semicolons=grid.semicolons)):
        example = min(cell for cell in distinct if "," in cell and is_figure(cell))
        raise milkit.MilkitError(
            f"The comma in the label {example!r} may mark decimals or thousands. "
            "Write plain numbers, or give --reader table:decimal=comma."
        )
    respelt = {cell: swap_marks(cell) for cell in distinct if to_number(cell, True) is not None}
    return [respelt.get(cell, cell) for cell in labels]


def _read_rows(
    grid: Grid, roles: Roles, width: int, options: milkit.ReadOptions
) -> tuple[Floats, dict[int, list[str]]]:
    if grid.decimal_comma is None:
        numeric = roles.features + ([] if roles.label is None else [roles.label])
        sample = (row[column] for row in grid.sample for column in numeric)
        grid.decimal_comma = uses_decimal_comma(sample, semicolons=grid.semicolons)
    parse = FeatureParser(grid, roles, grid.decimal_comma, options)
    kept = (roles.bag, roles.label, roles.instance, *roles.others)
    cells: dict[int, list[str]] = {column: [] for column in kept if column is not None}
    texts = _Texts(grid.text)
    matrix = bytearray()  # it grows in place, where joining batches would need twice the memory
    with milkit.progress("Reading rows") as advance:
        while batch := list(islice(grid.rows, _BATCH_CELLS // max(width, len(grid.names)) + 1)):
            matrix += parse(batch).data
            milkit.require_memory(len(matrix), "Holding the table", "split it into Bag files")
            for column, found in cells.items():
                found += [texts[row[column]] for _, row in batch]
            if roles.bag is not None and grid.text is not str:
                _report_blank_ids(batch, roles.bag, options)
            advance(len(batch))
    return np.frombuffer(matrix).reshape(-1, width), cells


def _report_blank_ids(rows: Iterable[Row], column: int, options: milkit.ReadOptions) -> None:
    for number in [number for number, cells in rows if not cells[column].strip()]:
        options.report("Rows without a bag id. Give every row its bag's id.", f"row {number}")


def _report_counters(instances: Floats, titles: list[str], options: milkit.ReadOptions) -> None:
    """Warn of a saved row index under a name that does not give it away."""
    if len(instances) < _FEWEST_ROWS_OF_AN_INDEX or options.like is not None:
        return
    starts_like_one = (instances[:3] == instances[0] + np.arange(3)[:, None]).all(axis=0)
    for column in np.flatnonzero(starts_like_one & np.isfinite(instances[0])):
        if (instances[:, column] == instances[0, column] + np.arange(len(instances))).all():
            kind = "Features that count the rows. If one is an index, give --ignore-column."
            options.report(kind, f"column {titles[column]!r}", fatal=False)
