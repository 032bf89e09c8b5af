"""Turns what a caller hands to `Dataset` into arrays of the right type, or says what is wrong."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from milkit.errors import MilkitError, listing
from milkit.typing import Array, Floats, Ints


def as_instances(values: Any, what: str = "The instances") -> Floats:
    """Return a matrix of float32, if it was that already, or of float64."""
    try:
        array = np.asarray(values.toarray() if hasattr(values, "toarray") else values)
        if array.dtype.kind == "c":
            raise TypeError("they are complex")
        single = array.dtype.kind == "f" and array.dtype.itemsize <= 4
        array = array.astype(np.float32 if single else np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise MilkitError(f"{what} must be a matrix of real numbers: {error}") from error
    if array.size == 0:
        raise MilkitError(f"{what} must not be empty, but the shape is {array.shape}.")
    if array.ndim != 2:
        raise MilkitError(f"{what} must have shape (instances, features), not {array.shape}.")
    return np.ascontiguousarray(array)


def as_offsets(values: Any, n_instances: int) -> Ints:
    """Return offsets that run from 0 to the number of instances and never fall."""
    array = np.asarray(values)
    if array.ndim != 1 or len(array) < 2 or array.dtype.kind not in "iu":
        raise MilkitError("bag_offsets must be a vector of integers, one longer than the bags.")
    offsets = array.astype(np.int64)
    if offsets[0] != 0 or offsets[-1] != n_instances or (offsets[1:] < offsets[:-1]).any():
        raise MilkitError(
            f"bag_offsets must rise from 0 to the number of instances, {n_instances}, "
            f"but they go {np.array2string(offsets, threshold=8)}."
        )
    return offsets


def as_text(values: Any, length: int, what: str, *, unique: bool = False) -> Array:
    """Return a vector of Python strings."""
    texts = [value.decode() if isinstance(value, bytes) else str(value) for value in values]
    _check_length(len(texts), length, what)
    if unique and len(set(texts)) < length:
        repeated = [text for text, count in Counter(texts).items() if count > 1]
        raise MilkitError(f"The {what} must be unique, but these repeat: {listing(repeated)}.")
    return np.array(texts, dtype=object)


def as_labels(values: Any, bag_ids: Array) -> Array:
    """Return one number, truth value or string for each bag."""
    labels = np.asarray(values)
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim != 1:
        raise MilkitError(f"The labels must be a vector, not of shape {labels.shape}.")
    _check_length(len(labels), len(bag_ids), "labels")
    if labels.dtype == object:
        missing = np.array([label is None or label != label for label in labels])
        labels = np.array(labels.tolist())
    else:
        missing = ~np.isfinite(labels) if labels.dtype.kind == "f" else np.zeros(len(labels), bool)
    if missing.any():
        raise MilkitError(f"The label is missing or not finite in bag {listing(bag_ids[missing])}.")
    return labels if labels.dtype.kind in "biuf" else as_text(labels, len(labels), "labels")


def as_columns(columns: Mapping[str, Any] | None, length: int) -> dict[str, Array]:
    """Return arrays of numbers, or vectors of text, whose first axis has the given length."""
    checked = {}
    for name, values in (columns or {}).items():
        array, what = np.atleast_1d(values), f"rows of the column {name!r}"
        _check_length(len(array), length, what)
        checked[str(name)] = array if array.dtype.kind in "biuf" else as_text(array, length, what)
    return checked


def _check_length(found: int, expected: int, what: str) -> None:
    if found != expected:
        raise MilkitError(f"There are {found:,} {what} where {expected:,} are needed.")
