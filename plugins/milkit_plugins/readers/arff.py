"""The reader and writer of Weka's ARFF."""

import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import milkit
from milkit_plugins.readers import names
from milkit_plugins.readers.arff_syntax import Attribute, is_symbol, quote, read_header, row_values
from milkit_plugins.readers.assembly import assemble
from milkit_plugins.readers.cells import is_word
from milkit_plugins.readers.grid import Grid, Row
from milkit_plugins.readers.text import read_lines

_MALFORMED = "Rows that do not follow the header"
_JAVA_SPELLING = {"nan": "?", "inf": "Infinity", "-inf": "-Infinity"}


@dataclass
class ArffReader(milkit.Reader):
    """Weka's ARFF: relational, with one row a bag, or flat; dense or sparse."""

    name = "arff"
    suffixes = (".arff",)
    has_columns = True

    def __call__(self, path: Path, options: milkit.ReadOptions) -> milkit.Dataset:
        lines = enumerate((line.strip() for line in read_lines(path)), 1)
        attributes = read_header(lines)
        rows = _rows(lines, attributes, options)
        nested = [a for a in attributes if a.kind == "relational"]
        if len(nested) > 1:
            raise milkit.MilkitError("It has several relational attributes; a bag needs one.")
        grid = (
            _relational(attributes, rows, options) if nested else _flat(attributes, rows, options)
        )
        return assemble(grid, options)

    def write(self, data: milkit.Dataset, path: Path) -> None:
        lost = [*data.bag_columns, *data.instance_columns]
        if lost := lost + ["instance ids"] * (data.instance_ids is not None):
            message = f"Weka's layout has no place for {names.quoted(lost)}. CSV and .h5 keep them."
            warnings.warn(message, milkit.MilkitWarning, stacklevel=2)
        with path.open("w", encoding="utf-8", newline="") as file:
            file.writelines(f"{line}\n" for line in _lines(data))


def _rows(
    lines: Iterable[tuple[int, str]], attributes: list[Attribute], options: milkit.ReadOptions
) -> Iterator[Row]:
    nominal = [(c, a.name, set(a.levels)) for c, a in enumerate(attributes) if a.levels]
    for number, line in lines:
        try:
            values = row_values(line, attributes)
        except milkit.MilkitError as error:
            options.report(_MALFORMED, f"line {number}: {error}")
            continue
        if values is None:
            continue
        for column, name, levels in nominal:
            if values[column] not in levels and values[column] != "?":
                place = f"line {number}: {name!r} does not declare {values[column][:40]!r}"
                options.report(_MALFORMED, place)
        yield number, values


def _levels(attributes: list[Attribute]) -> dict[int, list[str]]:
    """Nominal attributes become one feature a value, unless their values are numbers."""
    return {c: a.levels for c, a in enumerate(attributes) if any(map(is_word, a.levels))}


def _class_column(attributes: list[Attribute], options: milkit.ReadOptions) -> int | None:
    """Weka takes the last attribute as the class, unless it is told otherwise."""
    titles = [attribute.name for attribute in attributes]
    named = names.first_named(titles, names.LABEL, range(len(titles)))
    if named is not None or not titles or titles[-1] in (options.model_features or ()):
        return named
    return len(titles) - 1


def _flat(attributes: list[Attribute], rows: Iterator[Row], options: milkit.ReadOptions) -> Grid:
    titles = [names.set_aside(a.name) if a.kind == "string" else a.name for a in attributes]
    return Grid(titles, rows, label=_class_column(attributes, options), levels=_levels(attributes))


def _relational(
    attributes: list[Attribute], rows: Iterator[Row], options: milkit.ReadOptions
) -> Grid:
    """Unfold bags into rows: the id, the bag's other attributes, then an instance's."""
    place = next(c for c, attribute in enumerate(attributes) if attribute.kind == "relational")
    inner, outer = attributes[place].inner, attributes[:place] + attributes[place + 1 :]
    has_ids = place > 0
    if not has_ids:
        outer.insert(0, Attribute("bag", "string"))

    def unfolded() -> Iterator[Row]:
        seen = set()
        for count, (number, values) in enumerate(rows):
            content = values.pop(place)
            values = values if has_ids else [str(count), *values]
            where = f"bag {values[0]!r}, line {number}"
            if values[0] in seen or is_symbol(values[0], "?"):
                options.report("Bags whose id is repeated or missing", where)
                continue
            seen.add(values[0])
            if not content.strip() or is_symbol(content, "?"):
                options.report_bad("Empty bags", where, "Remove them")
                continue
            lines = ((number, line.strip()) for line in content.split("\n"))
            for _, instance in _rows(lines, inner, options):
                yield number, values + instance

    titles = [f"bag:{attribute.name}" for attribute in outer] + [
        f"{'instance' if a.kind == 'string' else 'feature'}:{a.name}" for a in inner
    ]
    label = _class_column(outer[1:], milkit.ReadOptions()) if place < len(attributes) - 1 else None
    label = None if label is None else label + 1
    return Grid(titles, unfolded(), bag=0, label=label, levels=_levels(outer + inner))


def _lines(data: milkit.Dataset) -> Iterator[str]:
    features = data.feature_names
    yield "@relation bags\n"
    yield f"@attribute bag_id {{{','.join(map(quote, data.bag_ids))}}}"
    yield "@attribute bag relational"
    for column in range(data.n_features):
        name = f"x{column + 1}" if features is None else features[column]
        yield f"  @attribute {quote(name)} numeric"
    yield "@end bag"
    if data.task == "regression":
        yield "@attribute class numeric"
    else:
        classes = [0, 1] if data.labels is None else sorted(set(data.labels.tolist()))
        yield f"@attribute class {{{','.join(map(_label, classes))}}}"
    yield "\n@data"
    for bag in data:
        rows = (map(repr, row.tolist()) for row in bag.instances)
        content = "\\n".join(",".join(_JAVA_SPELLING.get(v, v) for v in row) for row in rows)
        yield f'{quote(bag.bag_id)},"{content}",{_label(bag.label)}'


def _label(label: object) -> str:
    return "?" if label is None else quote(label) if isinstance(label, str) else str(label)
