"""Cross-validation folds: stratified for classes, and whole groups where there are groups."""

import warnings
from collections import Counter

import numpy as np
from sklearn.model_selection import KFold, StratifiedGroupKFold, StratifiedKFold

from milkit.data.dataset import Dataset
from milkit.errors import MilkitError, listing, unknown, warn
from milkit.typing import Array, Ints

Split = tuple[Ints, Ints]

_DRAWS = 20


def make_folds(
    data: Dataset, folds: int = 10, repeats: int = 1, seed: int = 0, group_by: str | None = None
) -> list[Split]:
    """Return the training and test bags of each fold, one repeat after another."""
    if folds < 2 or repeats < 1:
        raise MilkitError("Cross-validation needs at least 2 folds and 1 repeat.")
    strata = np.zeros(len(data), int) if data.task == "regression" else _codes(data.y)
    groups = None if group_by is None else _codes(group_column(data, group_by))
    units, count = ("bags", len(data)) if groups is None else ("groups", groups.max() + 1)
    if count < folds:
        raise MilkitError(f"{count} {units} are too few for {folds} folds. Lower --folds.")
    if data.task != "regression":
        _check_classes(data, folds, groups)
    splits: list[Split] = []
    for repeat_seed in np.random.SeedSequence(seed).generate_state(repeats):
        splits += _learnable_split(data, strata, groups, folds, int(repeat_seed))
    return splits


def most_folds(data: Dataset, group_by: str | None = None) -> int:
    """Return the largest number of folds in which each fold could test every class."""
    units = range(len(data)) if group_by is None else group_column(data, group_by).tolist()
    labels = [None] * len(data) if data.task == "regression" else data.y.tolist()
    return min(Counter(label for label, _ in set(zip(labels, units, strict=True))).values())


def _learnable_split(
    data: Dataset, strata: Ints, groups: Ints | None, folds: int, seed: int
) -> list[Split]:
    """Draw folds until every training part holds every class, as the first draw usually does."""
    for draw in range(_DRAWS):
        splits = _split(strata, groups, folds, (seed + draw) % 2**32)
        unseen = np.concatenate(
            [test[~np.isin(strata[test], strata[train])] for train, test in splits]
        )
        if len(unseen) == 0:
            return splits
    raise MilkitError(
        f"One fold holds every bag of the class {listing(set(data.y[unseen].tolist()))}, "
        "which leaves none to learn from. Raise --folds."
    )


def _split(strata: Ints, groups: Ints | None, folds: int, seed: int) -> list[Split]:
    if np.bincount(strata).max() < folds:  # as in leave-one-out, where nothing can be stratified
        strata = np.zeros_like(strata)
    if groups is None:
        splitter = (StratifiedKFold if strata.any() else KFold)(
            folds, shuffle=True, random_state=seed
        )
    else:
        # Renumbering shuffles the groups alike in every version of scikit-learn.
        groups = np.random.default_rng(seed).permutation(groups.max() + 1)[groups]
        splitter = StratifiedGroupKFold(folds)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        return [split for split in splitter.split(strata, strata, groups) if len(split[1])]


def _codes(values: Array) -> Ints:
    """Number values by first appearance, so that folds do not depend on how they are spelt."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values.tolist()])


def group_column(data: Dataset, column: str) -> Array:
    """Return the bag column to group by, whatever the letter case of its name."""
    known = {name.casefold(): values for name, values in data.bag_columns.items()}
    values = data.bag_columns.get(column, known.get(column.casefold()))
    if values is None:
        raise unknown("bag column", column, data.bag_columns)
    if values.ndim != 1:
        raise MilkitError(f"The column {column!r} has several values a bag, so it cannot group.")
    return values


def _check_classes(data: Dataset, folds: int, groups: Ints | None) -> None:
    unit, units = ("bag", np.arange(len(data))) if groups is None else ("group", groups)
    pairs = dict.fromkeys(zip(data.y.tolist(), units.tolist(), strict=True))
    counts = Counter(label for label, _ in pairs)
    if lonely := [label for label, count in counts.items() if count == 1]:
        raise MilkitError(
            f"The class {listing(lonely)} has only one {unit}, so no fold can both learn and "
            f"test it. Add {unit}s of that class, or leave it out."
        )
    if rare := [label for label, count in counts.items() if count < folds <= units.max()]:
        warn(f"The class {listing(rare)} has fewer {unit}s than the {folds} folds; some lack it.")
