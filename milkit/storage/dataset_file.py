"""The Dataset file, as formats/dataset.md specifies it."""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from milkit.data.dataset import Bag, Dataset
from milkit.data.lazy import LazyInstances
from milkit.errors import MilkitError
from milkit.memory import worth_loading
from milkit.storage import guard
from milkit.storage.writing import create_file, write_array, write_attribute, write_columns
from milkit.typing import Floats


def save_dataset(data: Dataset, path: str | PathLike[str]) -> None:
    """Write a Dataset file."""
    with create_file(path, guard.DATASET) as file:
        write_dataset(file, data)


def write_dataset(group: h5py.Group, data: Dataset) -> None:
    """Write a Dataset's entries into a group."""
    write_array(group, "bag_offsets", data.bag_offsets)
    write_array(group, "bag_ids", data.bag_ids)
    write_columns(group, "bag_columns", data.bag_columns)
    if data.labels is not None:
        write_array(group, "labels", data.labels)
        write_attribute(group["labels"], "task", data.task)
    write_attribute(group, "reader", data.reader)
    write_instance_entries(group, data)


def write_instance_entries(group: h5py.Group, source: Dataset | Bag) -> None:
    """Write the entries that Dataset and Bag files share."""
    write_array(group, "feature_names", source.feature_names)
    write_array(group, "instance_ids", source.instance_ids)
    write_columns(group, "instance_columns", source.instance_columns)
    write_array(group, "instances", source.instances)


def load_dataset(path: str | PathLike[str]) -> Dataset:
    """Read a Dataset file. Instances too large for the memory budget stay on disk."""
    with guard.open_hdf5(path, guard.DATASET) as file:
        array = guard.find_array(file, "instances")
        if array.ndim != 2 or 0 in array.shape or array.dtype.kind not in "biuf":
            raise MilkitError(
                f"/instances must be a matrix of numbers, not {array.dtype} of shape {array.shape}."
            )
        dtype = np.dtype(np.float32 if array.dtype.str[1:] in ("f2", "f4") else np.float64)
        stored = _StoredRows(Path(path).resolve(), _stamp(Path(path)), dtype)
        lazy = LazyInstances(array.shape, dtype, stored)
        if worth_loading(lazy.nbytes):
            return read_dataset(file)
        data = read_dataset(file, lazy)
    stored.hold()
    return data


def read_dataset(group: h5py.Group, instances: LazyInstances | None = None) -> Dataset:
    """Read a Dataset's entries from a group."""
    labels = guard.read_optional(group, "labels")
    task = None if labels is None else guard.read_attribute(group["labels"], "task")
    return Dataset(
        guard.read_array(group, "instances") if instances is None else instances,
        guard.read_array(group, "bag_offsets"),
        labels,
        bag_ids=guard.read_array(group, "bag_ids"),
        bag_columns=guard.read_columns(group, "bag_columns"),
        task=task or guard.read_attribute(group, "task"),
        reader=guard.read_attribute(group, "reader"),
        allow_missing=True,
        **read_instance_details(group),
    )


def read_instance_details(group: h5py.Group) -> dict[str, Any]:
    """Read the optional entries that Dataset and Bag files share, as Dataset keywords."""
    return {
        "feature_names": guard.read_optional(group, "feature_names"),
        "instance_ids": guard.read_optional(group, "instance_ids"),
        "instance_columns": guard.read_columns(group, "instance_columns"),
    }


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, int(status.st_mtime)


@dataclass
class _StoredRows:
    """Reads rows of /instances. It pickles as a path, which each worker opens for itself."""

    path: Path
    stamp: tuple[int, int]
    dtype: np.dtype[Any]

    def __call__(self, start: int, stop: int) -> Floats:
        with guard.reporting(self.path):
            return guard.read_rows(self._array, start, stop).astype(self.dtype, copy=False)

    def __getstate__(self) -> dict[str, Any]:
        return {"path": self.path, "stamp": self.stamp, "dtype": self.dtype}

    def hold(self) -> None:
        """Open the file now, so that it stays readable even if another takes its name."""
        self(0, 1)

    @cached_property
    def _array(self) -> h5py.Dataset:
        if not self.path.is_file() or _stamp(self.path) != self.stamp:
            raise MilkitError("It has changed since it was opened, or this worker cannot see it.")
        return h5py.File(self.path, "r", rdcc_nbytes=0)["instances"]
