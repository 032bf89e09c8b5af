"""The readers of files that hold one bag as a bare matrix, as feature extractors write them."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import milkit
from milkit.typing import Array, Floats


@dataclass
class SlideReader(milkit.Reader):
    """One slide's patches, as CLAM and Trident write them: HDF5 with features and coords."""

    name = "slide"
    suffixes = (".h5", ".hdf5")

    def __call__(self, path: Path, options: milkit.ReadOptions) -> milkit.Dataset:
        features = milkit.hdf5_matrix(path, "features")
        if features is None:
            raise milkit.MilkitError(
                "It is HDF5, but neither a milkit file nor one with /features."
            )
        coords = milkit.hdf5_matrix(path, "coords")
        if coords is not None and len(coords) != len(features):
            raise milkit.MilkitError(
                f"It has {len(coords):,} coordinates for {len(features):,} rows of features."
            )
        return _one_bag(path, features, {} if coords is None else {"coords": coords})


@dataclass
class NumpyReader(milkit.Reader):
    """One bag as an (instances, features) array in a .npy file."""

    name = "npy"
    suffixes = (".npy",)

    def __call__(self, path: Path, options: milkit.ReadOptions) -> milkit.Dataset:
        array = _mapped(path)
        if array.ndim != 2 or array.dtype.kind not in "biuf":
            raise milkit.MilkitError(
                f"Expected a matrix of numbers, not {array.dtype} of shape {array.shape}."
            )
        read = partial(_mapped_rows, path.resolve())
        return _one_bag(path, milkit.LazyInstances(array.shape, array.dtype, read), {})


def _mapped(path: Path) -> Array:
    try:
        return np.lib.format.open_memmap(path, mode="r")  # type: ignore[no-any-return, no-untyped-call, unused-ignore]
    except Exception as error:  # a damaged header can fail in Python's own tokenizer
        raise milkit.MilkitError(
            f"It is cut short, or is not an array of numbers: {error}"
        ) from error


def _mapped_rows(path: Path, start: int, stop: int) -> Array:
    return np.array(_mapped(path)[start:stop])


def _one_bag(
    path: Path, stored: milkit.LazyInstances, columns: dict[str, milkit.LazyInstances]
) -> milkit.Dataset:
    if 0 in stored.shape:
        raise milkit.MilkitError(f"The bag is empty: its shape is {stored.shape}.")
    single = stored.dtype.kind == "f" and stored.dtype.itemsize <= 4
    dtype = np.dtype(np.float32 if single else np.float64)
    return milkit.Dataset(
        milkit.LazyInstances(stored.shape, dtype, partial(_as_floats, stored, dtype)),
        [0, len(stored)],
        bag_ids=[path.stem],
        instance_columns={name: column[:] for name, column in columns.items()},
    )


def _as_floats(stored: milkit.LazyInstances, dtype: Any, start: int, stop: int) -> Floats:
    return stored.read(start, stop).astype(dtype, copy=False)
