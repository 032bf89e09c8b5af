"""Finding the table in a CSV, TSV or xlsx file: its separator, its title lines and its header."""

import csv
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

import milkit
from milkit_plugins.readers import names
from milkit_plugins.readers.cells import TOTALS, is_figure, is_word, unmark
from milkit_plugins.readers.grid import Grid, Row, numbered
from milkit_plugins.readers.text import read_lines

SEPARATORS = "\t;,|"
WORKBOOKS = (".xlsx", ".xlsm")
SUFFIXES = (".csv", ".tsv", ".tab", ".txt", *WORKBOOKS)

_HEAD_ROWS = 40


def open_sheet(path: Path, options: milkit.ReadOptions, worksheet: str | None = None) -> Grid:
    """Return a file's table. Rows of the wrong width are reported and left out."""
    separator = ""
    if path.suffix.lower() in WORKBOOKS:
        rows = _workbook_rows(path, worksheet, options)
    else:
        lines = read_lines(path)
        first = list(islice(lines, _HEAD_ROWS))
        separator = _choose_separator(first)
        rows = _delimited_rows(chain(first, lines), separator)
    rows = (row for row in rows if any(map(str.strip, row[1])))
    head = list(islice(rows, _HEAD_ROWS))
    if not head:
        raise milkit.MilkitError(f"{path.name} has no rows.")
    asked = (options.bag_column, options.label_column, *options.ignore_columns)
    known = names.KNOWN | {names.plain(name) for name in map(str, asked) if is_word(name)}
    top, named = _find_top([cells for _, cells in head], known)
    header, body = head[top][1], head[top + named :]
    titles = [unmark(cell) for cell in header] if named else numbered(len(header))
    if named and body and all(len(c) == len(header) + 1 and c[-1].strip() for _, c in body):
        titles.insert(0, "")  # R leaves its row names without a heading
    if not separator:  # a worksheet's rows end at their last value
        titles += [""] * (max(len(cells) for _, cells in head[top:]) - len(titles))
    rows = _without_totals(chain(body, rows), options)
    return Grid(
        titles,
        _fitted(rows, len(titles), header if named else None, separator, options),
        named=named,
        text=unmark,
        decimal_comma=None,
        semicolons=separator == ";",
    )


def _choose_separator(lines: list[str]) -> str:
    """Take the separator that gives most lines one width; spaces only if no other splits them."""

    def agreement(separator: str) -> int:
        rows = csv.reader((line[:100_000] for line in lines), delimiter=separator)
        try:
            widths = Counter(len(row) for row in rows if len(row) > 1)
        except csv.Error:
            return 0
        return max(widths.values(), default=0)

    best = max(SEPARATORS, key=agreement)
    return best if agreement(best) else " "


def _delimited_rows(lines: Iterator[str], separator: str) -> Iterator[Row]:
    if separator == " ":
        lines = (line.strip() for line in lines)
    number = 0
    for line in lines:
        number += 1
        if '"' not in line and separator != " ":  # twice as fast as the csv module
            yield number, line.rstrip("\r\n").split(separator)
            continue
        reader = csv.reader(chain([line], lines), delimiter=separator, skipinitialspace=True)
        try:
            cells = next(reader)
        except csv.Error as error:
            raise milkit.MilkitError(
                f"Row {number}: {error}. Look for a quote that is never closed."
            ) from error
        yield number, cells
        number += reader.line_num - 1


def _workbook_rows(path: Path, worksheet: str | None, options: milkit.ReadOptions) -> Iterator[Row]:
    from openpyxl import load_workbook

    try:
        with path.open("rb") as file:
            with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
                book = load_workbook(file, read_only=True, data_only=True, keep_links=False)
            filled = {}
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some writers misstate them
                if any(map(any, islice(sheet.values, _HEAD_ROWS))):
                    filled[sheet.title] = sheet
            if worksheet is None:
                worksheet = _choose_worksheet({t: s.values for t, s in filled.items()}, options)
            if worksheet not in filled:
                raise milkit.MilkitError(
                    f"No worksheet {worksheet!r} has data; only {names.quoted([*filled])}."
                )
            for number, values in enumerate(filled[worksheet].values, 1):
                yield number, ["" if value is None else str(value) for value in values]
    except (milkit.MilkitError, OSError):
        raise
    except Exception as error:  # openpyxl lets zip, XML and lookup errors through as they come
        raise milkit.MilkitError(f"{path.name} is not a readable xlsx workbook: {error}") from error


def _choose_worksheet(
    sheets: dict[str, Iterable[Iterable[object]]], options: milkit.ReadOptions
) -> str:
    """Take the first worksheet that has a familiar header, or else the first."""
    if not sheets:
        raise milkit.MilkitError("The workbook is empty.")
    familiar = (
        title
        for title, rows in sheets.items()
        if any(names.plain(str(v)) in names.KNOWN for row in islice(rows, _HEAD_ROWS) for v in row)
    )
    chosen = next(familiar, next(iter(sheets)))
    if len(sheets) > 1:
        options.report(
            f"Of the worksheets {names.quoted([*sheets])}, only {chosen!r} is read. "
            "Choose another with --reader table:worksheet=NAME.",
            fatal=False,
        )
    return chosen


def _find_top(head: list[list[str]], known: frozenset[str]) -> tuple[int, bool]:
    """Return the first row below any title lines, and whether it is a header."""
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in head]
    usual = Counter(reversed(filled)).most_common(1)[0][0]
    for top, cells in enumerate(head):
        if filled[top] == 1 < usual and not any(map(is_figure, cells)):
            continue
        if _has_known_name(cells, head[top + 1 :], known):
            return top, True
        header_follows = any(
            filled[row] > max(filled[top:row])
            and (_has_known_name(head[row], head[row + 1 :], known) or all(map(is_word, head[row])))
            for row in range(top + 1, len(head))
        )
        if not (header_follows and any(map(is_word, cells))):
            return top, _is_header(cells, head[top + 1 :])
    return 0, _is_header(head[0], head[1:])


def _has_known_name(cells: list[str], below: list[list[str]], known: frozenset[str]) -> bool:
    """A class may be called "target", but unlike a heading it recurs in its column."""
    columns = [c for c, cell in enumerate(cells) if names.plain(cell) in known]
    others = [row for row in below if row != cells]
    if columns and not any(map(is_figure, cells)):
        return True
    return any(all(row[c : c + 1] != [cells[c]] for row in others) for c in columns)


def _is_header(cells: list[str], below: list[list[str]]) -> bool:
    texts = [cell.strip() for cell in cells if cell.strip()]
    if not any(map(is_figure, texts)) or (
        len(texts) > 2 and texts == [*map(str, range(len(texts)))]
    ):
        return True
    return bool(below) and any(
        is_word(cell) and all(is_figure(row[c]) for row in below if c < len(row))
        for c, cell in enumerate(cells)
    )


def _without_totals(rows: Iterator[Row], options: milkit.ReadOptions) -> Iterator[Row]:
    """Leave out a last row that sums up the others."""
    if (last := next(rows, None)) is None:
        return
    before = last
    for row in rows:
        yield last
        before, last = last, row
    if _lead(last) in TOTALS and _lead(last) != _lead(before):
        options.report(f"Row {last[0]} is taken for a row of totals, and left out.", fatal=False)
    else:
        yield last


def _lead(row: Row) -> str:
    return next(filter(None, map(str.strip, row[1]))).lower().rstrip(":")


def _fitted(
    rows: Iterable[Row],
    width: int,
    header: list[str] | None,
    separator: str,
    options: milkit.ReadOptions,
) -> Iterator[Row]:
    """Give every row `width` cells, and drop the repeated headers of files joined end to end."""
    needed = width
    while header and needed > 1 and needed <= len(header) and not header[needed - 1].strip():
        needed -= 1
    for number, cells in rows:
        if len(cells) != width:
            if (separator and len(cells) < needed) or any(map(str.strip, cells[width:])):
                options.report(
                    f"Rows that do not have {width} cells. Look for a stray separator or quote.",
                    f"row {number} has {len(cells)}: {separator.join(cells)[:40]!r}",
                )
                continue
            cells = (cells + [""] * width)[:width]
        if cells != header:
            yield number, cells
