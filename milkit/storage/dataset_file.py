"""The Dataset file, as formats/dataset.md specifies it."""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import h5py
import numpy as np

from milkit.data import checks
from milkit.data.dataset import Bag, Dataset
from milkit.data.lazy import LazyInstances
from milkit.errors import MilkitError
from milkit.memory import require_memory, worth_loading
from milkit.storage import guard
from milkit.storage.writing import create_file, write_array, write_attribute, write_columns
from milkit.typing import Array, Floats

_PER_BAG = ("bag_offsets", "bag_ids", "labels")
_NAMES = ("feature_names", "instance_ids")
_COLUMN_GROUPS = ("bag_columns", "instance_columns")


def save_dataset(data: Dataset, path: str | PathLike[str]) -> None:
    """Write a Dataset file."""
    checks.as_text(data.bag_ids, len(data), "bag ids", unique=True)  # a selection may repeat bags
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
        array = _find_instances(file)
        dtype = np.dtype(np.float32 if array.dtype.str[1:] in ("f2", "f4") else np.float64)
        stored = _StoredRows(Path(path).resolve(), _stamp(Path(path)), dtype)
        lazy = LazyInstances(array.shape, dtype, stored)
        if worth_loading(lazy.nbytes):
            return read_dataset(file)
        data = read_dataset(file, lazy)
    stored.hold()
    return data


def read_dataset(
    group: h5py.Group, instances: LazyInstances | None = None, *, unique_ids: bool = True
) -> Dataset:
    """Read a Dataset's entries from a group."""
    shape = _find_instances(group).shape
    require_memory(bytes_beside_instances(group), "Holding its ids, labels and columns")
    offsets = _as_integers(_read_vector(group, "bag_offsets"))
    if offsets.size and shape[0] != offsets[-1] == shape[1]:
        raise MilkitError(
            f"/instances has shape {shape}, but bag_offsets count {offsets[-1]} instances: it is "
            "transposed. R and MATLAB reverse the axes, so write the matrix's transpose."
        )
    ids = _as_integers(_read_vector(group, "bag_ids"))
    labels = guard.read_array(group, "labels") if "labels" in group else None
    task = None if labels is None else guard.read_attribute(group["labels"], "task")
    reader = guard.read_attribute(group, "reader")
    data = Dataset(
        guard.read_array(group, "instances") if instances is None else instances,
        offsets,
        labels,
        bag_ids=ids if unique_ids else None,
        bag_columns=_read_columns(group, "bag_columns"),
        task=task or guard.read_attribute(group, "task"),
        reader=None if reader is None else str(reader),
        allow_missing=True,
        **read_instance_details(group),
    )
    if not unique_ids:
        data.bag_ids = checks.as_text(ids, len(data), "bag ids")
    return data


def read_instance_details(group: h5py.Group) -> dict[str, Any]:
    """Read the optional entries that Dataset and Bag files share, as Dataset keywords."""
    names = {name: _as_integers(_read_vector(group, name)) for name in _NAMES if name in group}
    return {**names, "instance_columns": _read_columns(group, "instance_columns")}


def bytes_beside_instances(group: h5py.Group) -> int:
    """Return the memory that the other entries need together, however they are linked or packed."""
    arrays = [guard.find_array(group, name) for name in _PER_BAG + _NAMES if name in group]
    arrays += [array for name in _COLUMN_GROUPS for array in _find_columns(group, name).values()]
    return sum(map(guard.bytes_in_memory, arrays))


def _find_instances(group: h5py.Group) -> h5py.Dataset:
    array = guard.find_array(group, "instances")
    numeric = array.dtype.kind in "biuf" and not h5py.check_enum_dtype(array.dtype)
    if array.ndim != 2 or 0 in array.shape or not numeric:
        raise MilkitError(
            f"/instances must be a matrix of numbers, not {array.dtype} of shape {array.shape}."
        )
    return array


def _read_vector(group: h5py.Group, name: str) -> Array:
    if (array := guard.find_array(group, name)).ndim != 1:
        raise MilkitError(f"{array.name} must be a vector, not of shape {array.shape}.")
    return guard.read_rows(array, 0, len(array))


def _as_integers(values: Array) -> Array:
    """Turn floats that are all whole, as R writes its numbers, into integers."""
    if values.dtype.kind == "f" and ((abs(values) <= 2.0**53) & (values == np.trunc(values))).all():
        return values.astype(np.int64)
    return values


def _find_columns(group: h5py.Group, name: str) -> dict[str, h5py.Dataset]:
    if name not in group:
        return {}
    if not isinstance(columns := group[name], h5py.Group):
        raise MilkitError(f"{columns.name} must be a group, with one array for each column.")
    return {unquote(column): guard.find_array(columns, column) for column in columns}


def _read_columns(group: h5py.Group, name: str) -> dict[str, Array]:
    columns = _find_columns(group, name)
    return {column: guard.read_rows(array, 0, len(array)) for column, array in columns.items()}


def _stamp(path: Path) -> tuple[int, int]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns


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
