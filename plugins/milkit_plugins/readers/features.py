"""Turning a grid's feature cells into numbers, a batch of rows at a time."""

import math
import warnings
from contextlib import suppress
from operator import itemgetter

import numpy as np

import milkit
from milkit.typing import Floats
from milkit_plugins.readers.cells import is_word, swap_marks, to_number
from milkit_plugins.readers.grid import Grid, Row
from milkit_plugins.readers.names import split_prefix
from milkit_plugins.readers.roles import Roles


class FeatureParser:
    """Converts batches of rows, and reports each bad cell by bag, row and column."""

    def __init__(
        self, grid: Grid, roles: Roles, decimal_comma: bool, options: milkit.ReadOptions
    ) -> None:
        self.grid, self.roles, self.options = grid, roles, options
        self.decimal_comma = decimal_comma
        first, last = roles.features[0], roles.features[-1]
        adjacent = last - first + 1 == len(roles.features)
        self.pick = itemgetter(slice(first, last + 1)) if adjacent else itemgetter(*roles.features)
        self.categorical = any(column in grid.levels for column in roles.features)

    def __call__(self, rows: list[Row]) -> Floats:
        if not self.categorical and (values := self._all_at_once(rows)) is not None:
            return values
        return np.array([self._cell_by_cell(row) for row in rows])

    def _all_at_once(self, rows: list[Row]) -> Floats | None:
        """Let NumPy parse the batch, unless it holds something other than finite numbers."""
        lines = ["\t".join(self.pick(cells)) for _, cells in rows]
        if self.decimal_comma:
            lines = list(map(swap_marks, lines))
        with suppress(ValueError), warnings.catch_warnings(action="ignore"):
            values = np.loadtxt(lines, delimiter="\t", comments=None, ndmin=2)
            whole = values.shape == (len(rows), len(self.roles.features))
            if whole and (self.options.allow_missing or np.isfinite(values).all()):
                return values
        return None

    def _cell_by_cell(self, row: Row) -> list[float]:
        values: list[float] = []
        for column in self.roles.features:
            cell, levels = row[1][column], self.grid.levels.get(column)
            if levels is not None and cell in levels:
                values += [float(cell == level) for level in levels]
            else:
                values += [self._number(row, column)] * (1 if levels is None else len(levels))
        return values

    def _number(self, row: Row, column: int) -> float:
        cell = row[1][column]
        value = to_number(cell, self.decimal_comma)
        if column in self.grid.levels and (value is None or not math.isnan(value)):
            kind = "Values that their attribute does not declare. Correct them, or declare them."
        elif value is None and is_word(cell):
            kind = "Cells that are not numbers. Correct them, or give --ignore-column."
        elif value is None:
            kind = (
                "Numbers in an unclear form. Write them with one kind of decimal mark and without "
                "thousands separators, units or bounds; --reader table:decimal=comma sets the mark."
            )
        elif math.isfinite(value) or self.options.allow_missing:
            return value
        else:
            kind = "Missing or infinite values. Correct them, or give --impute mean."
        bag = "" if self.roles.bag is None else f"bag {self.grid.text(row[1][self.roles.bag])!r}, "
        name = split_prefix(self.grid.names[column])[1]
        place = f"{bag}row {row[0]}, column {repr(name) if self.grid.named else name}"
        self.options.report(kind, f"{place}: {cell[:40]!r}")
        return 0.0
