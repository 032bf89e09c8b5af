"""Which column of a table holds the bags, which the labels, and which are features."""

from collections import Counter
from dataclasses import dataclass

import milkit
from milkit_plugins.readers import names
from milkit_plugins.readers.cells import is_figure, is_word
from milkit_plugins.readers.grid import Grid

# A categorical attribute with more values than this is taken for an id.
MAX_LEVELS = 64


@dataclass
class Roles:
    """Columns by position. `others` are kept beside the data; `row_id` is one of them."""

    bag: int | None
    label: int | None
    instance: int | None
    row_id: int | None
    features: list[int]
    others: list[int]


def assign_roles(grid: Grid, options: milkit.ReadOptions) -> Roles:
    """Follow the user's options, then the model's features, the format, and the columns' names."""
    titles = grid.names
    bag, label = names.asked_columns(titles, options)
    aside = {names.require(titles, asked) for asked in options.ignore_columns}
    if options.group_by and (group := names.lookup(titles, options.group_by)) is not None:
        aside.add(group)
    if not grid.named and (bag, label, grid.bag, grid.label) == (None,) * 4:
        _check_headerless(grid, len(titles) - len(aside), options)
    wanted = _model_columns(grid, options)
    free = [c for c in range(len(titles)) if c not in {bag, label, *(wanted or ())}]
    free = [c for c in free if titles[c] or any(map(str.strip, grid.sampled(c)))]

    def take(column: int | None, *preferred: str) -> int | None:
        if column not in free:
            column = names.first_named(titles, preferred, (c for c in free if c not in aside))
        if column is not None:
            free.remove(column)
        return column

    if bag is None:
        suffixed = [key for key in map(names.plain, titles) if key.endswith("bagid")]
        bag = take(grid.bag, *names.BAG, *suffixed)
    if label is None:
        label = take(grid.label, *names.LABEL)
    if label is None and options.labels is None:
        label = take(None, *names.ACTIVITY, *(() if "x" in map(names.plain, titles) else "y"))
    instance = take(grid.instance, *names.INSTANCE) if bag is not None else None
    row_id = names.first_named(titles, names.ROW_ID, free) if bag is None else None
    features = wanted or _choose_features(
        grid, [c for c in free if c not in aside], row_id, options
    )
    chosen = set(features)
    return Roles(bag, label, instance, row_id, features, [c for c in free if c not in chosen])


def feature_names(grid: Grid, column: int) -> list[str]:
    """Name the features that a column gives: itself, or one for each categorical value."""
    name = names.split_prefix(grid.names[column])[1]
    return [f"{name}={level}" for level in grid.levels[column]] if column in grid.levels else [name]


def _check_headerless(grid: Grid, width: int, options: milkit.ReadOptions) -> None:
    expected = options.model_features
    if expected is not None and len(expected) == width:
        return
    widths = f" It has {width} columns, and the model takes {len(expected)}." if expected else ""
    raise milkit.MilkitError(
        f"It has no header, so the roles of its columns are unknown.{widths} Give them by "
        "position, as in --label-column 1 --bag-column 2. "
        f"First row: {names.quoted(grid.sample[0] if grid.sample else [], 4)}"
    )


def _model_columns(grid: Grid, options: milkit.ReadOptions) -> list[int] | None:
    """Return the columns that the model names, if they are all here."""
    expected = set(options.model_features or [None])
    if not grid.named or None in expected:
        return None
    given = {
        column: feature_names(grid, column)
        for column, title in enumerate(grid.names)
        if names.split_prefix(title)[0] in (None, "feature")
        and column not in (grid.bag, grid.label)
    }
    declared = {name for c in given if grid.names[c].startswith("feature:") for name in given[c]}
    columns = [
        column
        for column, own in given.items()
        if own[0] in expected and grid.names[column] not in declared
    ]
    return columns if expected <= {name for c in columns for name in given[c]} else None


def _choose_features(
    grid: Grid, candidates: list[int], row_id: int | None, options: milkit.ReadOptions
) -> list[int]:
    features = []
    for column in candidates:
        title = grid.names[column]
        prefix = names.split_prefix(title)[0]
        if prefix is None and (names.is_bookkeeping(title) or _holds_text(grid, column)):
            if column != row_id:
                kind = "Columns of ids or text are not features. They are kept beside the data."
                options.report(kind, f"column {title or column + 1!r}", fatal=False)
        elif prefix in (None, "feature"):
            features.append(column)
    if not features:
        raise milkit.MilkitError(
            f"None of its columns is a numeric feature. They are {names.quoted(grid.names)}."
        )
    for title, count in Counter(grid.names[column] for column in features).items():
        if count > 1:
            kind = "Several features share a name. New data must have them in the same order."
            options.report(kind, f"column {title!r}", fatal=False)
    return features


def _holds_text(grid: Grid, column: int) -> bool:
    if column in grid.levels:
        return len(grid.levels[column]) > MAX_LEVELS
    if any(map(is_figure, grid.sampled(column))):
        return False
    return any(map(is_word, grid.sampled(column)))
