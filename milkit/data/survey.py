"""One pass over every value of a Dataset, for what is wrong and what is legal but suspect."""

import hashlib
from collections import Counter

import numpy as np

from milkit.data.dataset import Dataset
from milkit.data.labels import MAX_CLASSES
from milkit.data.problems import Problems
from milkit.data.reading import report_missing
from milkit.data.scaling import MAX_MAGNITUDE
from milkit.errors import MilkitError
from milkit.progress import progress
from milkit.typing import Floats

# With fewer bags, a feature matches the labels by chance too easily.
_FEWEST_BAGS = 4


def survey(data: Dataset, faults: Problems, doubts: Problems, *, missing: Problems | None) -> None:
    """Add to `faults` and `doubts`; values that are not finite go to `missing`, if it is given."""
    groups, n_groups = _label_groups(data)
    lows = np.full((n_groups, data.n_features), np.inf)
    highs = -lows
    equals_label = np.full(data.n_features, data.task == "regression")
    seen: dict[bytes, str] = {}
    with progress("Checking", len(data)) as advance:
        for start, stop in data._block_bounds():
            advance(stop - start)
            try:
                block = data._block((start, stop))
            except MilkitError as error:
                faults.add("Bags that cannot be read", f"from {data.bag_ids[start]!r}: {error}")
                continue
            if missing is not None:
                report_missing(block, missing)
            values = np.where(np.isfinite(block.instances), block.instances, np.nan)
            low = np.fmin.reduceat(values, block.bag_offsets[:-1]).astype(np.float64)
            high = np.fmax.reduceat(values, block.bag_offsets[:-1]).astype(np.float64)
            np.fmin.at(lows, groups[start:stop], low)
            np.fmax.at(highs, groups[start:stop], high)
            if data.task == "regression":
                labels = block.y[:, None]
                equals_label &= (np.isclose(low, labels) & np.isclose(high, labels)).all(axis=0)
            _check_bags(block, low, high, seen, faults, doubts)
    constant = lows.min(axis=0) == highs.max(axis=0)
    if n_groups > 1:
        one_value_a_class = (lows == highs).all(axis=0)
        equals_label = one_value_a_class & (np.diff(np.sort(lows, axis=0), axis=0) > 0).all(axis=0)
    for column in np.flatnonzero(equals_label & ~constant & (len(data) >= _FEWEST_BAGS)).tolist():
        kind = "Features equal to the label. They give the answer away: use --ignore-column."
        doubts.add(kind, _name(data, column))
    for column in np.flatnonzero(constant & (data.n_instances > 1)).tolist():
        doubts.add("Constant features. Models leave them out.", _name(data, column))
    _check_classes(data, doubts)


def _label_groups(data: Dataset) -> tuple[np.ndarray, int]:
    """Number each bag's class; without a few well-filled classes, put all bags in one group."""
    if data.task == "classification":
        classes, groups = np.unique(data.y, return_inverse=True)
        if len(classes) <= min(len(data) // 2, MAX_CLASSES):
            return groups, len(classes)
    return np.zeros(len(data), int), 1


def _check_bags(
    block: Dataset,
    low: Floats,
    high: Floats,
    seen: dict[bytes, str],
    faults: Problems,
    doubts: Problems,
) -> None:
    for bag in block.bag_ids[(np.fmax(-low, high) > MAX_MAGNITUDE).any(axis=1)]:
        faults.add(f"Values beyond ±{MAX_MAGNITUDE:g}. Rescale the feature.", f"bag {bag!r}")
    for bag in block.bag_ids[(low == high).all(axis=1) & (block.bag_sizes > 1)]:
        kind = "Bags whose instances are all identical. Check how the features were computed."
        doubts.add(kind, f"bag {bag!r}")
    for index in np.flatnonzero(block.bag_sizes > 1):
        one = block[index]
        twin = seen.setdefault(hashlib.sha256(one.instances.tobytes()).digest(), one.bag_id)
        if twin != one.bag_id:
            kind = "Copies of another bag. Cross-validation would test on what it trained on."
            doubts.add(kind, f"bag {one.bag_id!r} equals {twin!r}")


def _check_classes(data: Dataset, doubts: Problems) -> None:
    counts = Counter([] if data.labels is None else data.labels.tolist())
    if len(counts) == 1 and len(data) > 1:
        doubts.add("Every bag has the same label, so there is nothing to learn.", "")
    elif data.task == "classification" and len(data) > 1:
        for label in (label for label, count in counts.items() if count == 1):
            doubts.add("Classes of one bag. They cannot be cross-validated.", repr(label))


def _name(data: Dataset, column: int) -> str:
    return f"column {column + 1 if data.feature_names is None else data.feature_names[column]!r}"
