"""`Grid`: rows of text cells under named columns, which is what every text format comes to."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

Row = tuple[int, list[str]]

_SAMPLE_CELLS = 50_000


@dataclass
class Grid:
    """A table that is read once, from the top.

    Attributes
    ----------
    names
        The column names or, if the file is not `named`, their positions from 1.
    rows
        Each row's line number and its cells, one a column.
    text
        Turns a cell into the text that it stands for.
    bag, label, instance
        The columns that the format itself gives these roles.
    levels
        The declared values of categorical columns.
    decimal_comma
        None if the cells have to tell.
    sample
        The cells of the first rows, from which the columns' types are told.
    """

    names: list[str]
    rows: Iterator[Row]
    named: bool = True
    text: Callable[[str], str] = str
    bag: int | None = None
    label: int | None = None
    instance: int | None = None
    levels: dict[int, list[str]] = field(default_factory=dict)
    decimal_comma: bool | None = False
    semicolons: bool = False
    sample: list[list[str]] = field(init=False)

    def __post_init__(self) -> None:
        first = list(islice(self.rows, max(_SAMPLE_CELLS // len(self.names), 20)))
        self.sample = [cells for _, cells in first]
        self.rows = chain(first, self.rows)

    def sampled(self, column: int) -> Iterator[str]:
        """Yield the first cells of a column."""
        return (cells[column] for cells in self.sample)


def numbered(width: int) -> list[str]:
    """Name columns by their positions from 1."""
    return [str(position + 1) for position in range(width)]
