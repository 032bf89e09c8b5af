"""The reader of CSV, TSV and xlsx tables."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import milkit
from milkit_plugins.readers import names
from milkit_plugins.readers.assembly import assemble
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
    """

    name = "table"
    suffixes = SUFFIXES
    has_columns = True

    decimal: Literal["point", "comma"] | None = None
    worksheet: str | None = None

    def __call__(self, path: Path, options: milkit.ReadOptions) -> milkit.Dataset:
        grid = open_sheet(path, options, self.worksheet)
        if self.decimal is not None:
            grid.decimal_comma = self.decimal == "comma"
        # A model must remember that such a table gave its own features, or new ones like it
        # would go to the molecule reader.
        has_smiles = any(names.plain(title) in names.SMILES for title in grid.names)
        return assemble(grid, options, reader=self.name if has_smiles else None)

    def join(self, data: milkit.Dataset, path: Path, options: milkit.ReadOptions) -> milkit.Dataset:
        return join_table(data, path, options)

    def write(self, data: milkit.Dataset, path: Path) -> None:
        suffix = path.suffix.lower()
        if suffix in WORKBOOKS:
            raise milkit.MilkitError("Workbooks are only read. Write a .csv, which Excel opens.")
        write_instances(data, path, "," if suffix == ".csv" else "\t")
