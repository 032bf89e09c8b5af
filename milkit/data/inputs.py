"""The forms that estimators accept, and the matching of new data to a model's features."""

import hashlib
from functools import partial
from typing import Any

import numpy as np

from milkit.data.dataset import Bag, Dataset
from milkit.errors import MilkitError, listing, warn
from milkit.threads import map_threads
from milkit.typing import Array, Task

_HASHED_ROWS = 1024


def as_dataset(X: Any, y: Any = None, task: Task | None = None) -> Dataset:
    """Accept a Dataset, a Bag, a sequence of bags or a table; `y` replaces its labels."""
    if isinstance(X, Dataset):
        data = X
    elif isinstance(X, Bag):
        data = Dataset.from_bags([X], allow_missing=True)
    elif not hasattr(X, "__len__") or isinstance(X, str):
        raise MilkitError(f"Expected a Dataset, a list of bags or a table, not {X!r}.")
    elif getattr(X, "ndim", None) != 2 and any(map(_is_bag, X)):
        data = Dataset.from_bags(X, allow_missing=True)
    else:
        names = list(getattr(X, "columns", ()))
        named = bool(names) and all(isinstance(name, str) for name in names)
        data = Dataset(X, feature_names=names if named else None, allow_missing=True)
    if y is None:
        return data if task is None or data.labels is None else data.with_labels(data.labels, task)
    same = data.labels is not None and np.array_equal(y, data.labels)
    return data.with_labels(y, task or (data.task if same else None))


def _is_bag(item: Any) -> bool:
    if isinstance(item, list | tuple):
        return any(hasattr(row, "__len__") and not isinstance(row, str) for row in item)
    return isinstance(item, Bag) or getattr(item, "ndim", 0) >= 2


def match_features(data: Dataset, names: Array | None, width: int) -> Dataset:
    """Arrange the data's columns as a model expects: by name where both have names."""
    widths = f"The model takes {width} features and the data has {data.n_features}"
    theirs = data.feature_names
    if names is not None and theirs is not None and not np.array_equal(names, theirs):
        position = {name: column for column, name in enumerate(theirs)}
        missing = [name for name in names if name not in position]
        if not missing:
            if len(position) < len(theirs) or len(set(names)) < width:
                raise MilkitError(f"{widths}; their names repeat, so they cannot be matched.")
            matched = data.transformed(
                partial(np.take, indices=[position[n] for n in names], axis=1)
            )
            matched.feature_names = names
            return matched
        if len(missing) < width or data.n_features != width:
            raise MilkitError(f"{widths}; it lacks {listing(missing)}.")
        warn("No feature has the name it had in training, so they are matched by position.")
    if data.n_features != width:
        raise MilkitError(f"{widths}.")
    return data


def fingerprint(data: Dataset) -> str:
    """Hash the offsets and the instances, as formats/model.md specifies."""

    def digest(first: int) -> bytes:
        rows = data.instances[first : first + _HASHED_ROWS]
        return hashlib.sha256(np.ascontiguousarray(rows, "<f4").data).digest()

    digests = map_threads(digest, range(0, data.n_instances, _HASHED_ROWS))
    return hashlib.sha256(
        b"".join([data.bag_offsets.astype("<i8").tobytes(), *digests])
    ).hexdigest()
