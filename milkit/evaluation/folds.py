"""Cross-validation folds: stratified for classes, and whole groups where there are groups."""

import warnings
from collections import Counter

import numpy as np
from sklearn.model_selection import KFold, StratifiedGroupKFold, StratifiedKFold

from milkit.data.dataset import Dataset
from milkit.errors import MilkitError, listing, unknown, warn
from milkit.typing import Ints

Split = tuple[Ints, Ints]


def make_folds(
    data: Dataset, folds: int = 10, repeats: int = 1, seed: int = 0, group_by: str | None = None
) -> list[Split]:
    """Return the training and test bags of each fold, one repeat after another."""
    if folds < 2 or repeats < 1:
        raise MilkitError("Cross-validation needs at least 2 folds and 1 repeat.")
    strata = np.zeros(len(data), int) if data.task == "regression" else _codes(data.y)
    groups = None if group_by is None else _groups(data, group_by)
    units, count = ("bags", len(data)) if groups is None else ("groups", groups.max() + 1)
    if count < folds:
        raise MilkitError(f"{count} {units} are too few for {folds} folds. Lower --folds.")
    if data.task != "regression":
        _check_classes(data, folds)
    splits: list[Split] = []
    for repeat_seed in np.random.SeedSequence(seed).generate_state(repeats):
        splits += _split(strata, groups, folds, int(repeat_seed))
    return splits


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


def _codes(values: np.ndarray) -> Ints:
    """Number values by first appearance, so that folds do not depend on how they are spelt."""
    numbers: dict[object, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values.tolist()])


def _groups(data: Dataset, column: str) -> Ints:
    known = {name.casefold(): values for name, values in data.bag_columns.items()}
    values = data.bag_columns.get(column, known.get(column.casefold()))
    if values is None:
        raise unknown("bag column", column, data.bag_columns)
    if values.ndim != 1:
        raise MilkitError(f"The column {column!r} has several values a bag, so it cannot group.")
    return _codes(values)


def _check_classes(data: Dataset, folds: int) -> None:
    counts = Counter(data.y.tolist())
    if lonely := [label for label, count in counts.items() if count == 1]:
        raise MilkitError(
            f"The class {listing(lonely)} has only one bag, so no fold can both learn and test it."
        )
    if rare := [label for label, count in counts.items() if count < folds < len(data)]:
        warn(f"The class {listing(rare)} has fewer bags than the {folds} folds; some will lack it.")
