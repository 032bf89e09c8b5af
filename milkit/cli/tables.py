"""A table of text, as the terminal, Markdown or LaTeX takes it. Users' text stays text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from milkit.cli.output import align
from milkit.text import printable

_MARKDOWN_SPECIALS = re.compile(r"([\\`*_\[\]|~$])")
_MARKDOWN_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_LATEX = str.maketrans(
    {special: "\\" + special for special in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "±": r"$\pm$",
        # At the start of a row, either would be read as an argument of the \\ before it.
        "[": "{[}",
        "*": "{*}",
    }
)


@dataclass
class Table:
    """Rows under a header. The first `text_columns` are flush left, and the rest flush right."""

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1

    @property
    def cells(self) -> list[list[str]]:
        """The header and the rows, with each cell on one line."""
        return [[printable(cell) for cell in row] for row in (self.header, *self.rows)]

    def text(self) -> str:
        """Align the columns with spaces."""
        return align(self.cells, self.text_columns)

    def markdown(self) -> str:
        """Write a pipe table."""
        header, *rows = (
            [_MARKDOWN_SPECIALS.sub(r"\\\1", cell).translate(_MARKDOWN_ENTITIES) for cell in row]
            for row in self.cells
        )
        lines = [header, self._sides("---", "--:"), *rows]
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)

    def latex(self) -> str:
        """Write a ``tabular`` that needs no package."""
        header, *rows = (
            " & ".join(cell.translate(_LATEX) for cell in row) + r" \\" for row in self.cells
        )
        begin = r"\begin{tabular}{" + "".join(self._sides("l", "r")) + "}"
        return "\n".join([begin, r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}"])

    def _sides(self, left: str, right: str) -> list[str]:
        return [left if i < self.text_columns else right for i in range(len(self.header))]
