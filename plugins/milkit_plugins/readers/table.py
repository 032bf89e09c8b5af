"""The reader of CSV, TSV and xlsx tables."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import milkit
from milkit_plugins.readers import names
from milkit_plugins.readers.assembly import assemble
from milkit_plugins.readers.grid import Grid
from milkit_plugins.readers.label_table import join_table
from milkit_plugins.readers.sheet import SUFFIXES, WORKBOOKS, open_sheet
from milkit_plugins.readers.table_export import write_instances


@dataclass
class TableReader(milkit.Reader):
    """CSV, TSV or xlsx, with one row an instance.

    Parameters
    ----------
    decimal
        The decimal mark; by default, told from the first rows.
    worksheet
        The worksheet of a workbook; by default, the first with a familiar header.
    bags
        A heading that marks the bag ids, if the table has it. A model keeps its --bag-column here.
    """

    name = "table"
    suffixes = SUFFIXES
    has_columns = True

    decimal: Literal["point", "comma"] | None = None
    worksheet: str | None = None
    bags: str | None = None

    def __call__(self, path: Path, options: milkit.ReadOptions) -> milkit.Dataset:
        grid = open_sheet(path, options, self.worksheet)
        if self.decimal is not None:
            grid.decimal_comma = self.decimal == "comma"
        if heading := self._bag_heading(grid, options):
            grid.bag = names.first_named(grid.names, [heading], range(len(grid.names)))
            return assemble(grid, options, reader=f"{self.name}:bags={heading}")
        # A model must remember that such a table gave its own features, or new ones like it
        # would go to the molecule reader.
        has_smiles = any(names.plain(title) in names.SMILES for title in grid.names)
        return assemble(grid, options, reader=self.name if has_smiles else None)

    def _bag_heading(self, grid: Grid, options: milkit.ReadOptions) -> str:
        """Return the heading by which new data like this will have its bags found, if any."""
        if not grid.named:
            return ""
        asked = names.asked_columns(grid.names, options)[0]
        return names.plain((self.bags or "") if asked is None else grid.names[asked])

    def join(self, data: milkit.Dataset, path: Path, options: milkit.ReadOptions) -> milkit.Dataset:
        return join_table(data, path, options)

    def write(self, data: milkit.Dataset, path: Path) -> None:
        suffix = path.suffix.lower()
        if suffix in WORKBOOKS:
            raise milkit.MilkitError("Workbooks are only read. Write a .csv, which Excel opens.")
        write_instances(data, path, "," if suffix == ".csv" else "\t")
