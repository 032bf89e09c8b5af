"""A matrix in another program's HDF5 file, behind the checks that milkit's own files get."""

from functools import partial
from os import PathLike
from pathlib import Path

from milkit.data.lazy import LazyInstances
from milkit.errors import MilkitError
from milkit.storage import guard
from milkit.typing import Array


def hdf5_matrix(path: str | PathLike[str], name: str) -> LazyInstances | None:
    """Return a matrix of numbers, still unread, or None if the file has no such entry.

    Damaged files are refused, as are those that refer to other files or store less than they
    declare.
    """
    with guard.open_hdf5(path) as file:
        if name not in file:
            return None
        array = guard.find_array(file, name)
        if array.ndim != 2 or array.dtype.kind not in "biuf":
            raise MilkitError(
                f"/{name} must be a matrix of numbers, not {array.dtype} of shape {array.shape}."
            )
        return LazyInstances(array.shape, array.dtype, partial(_read, Path(path).resolve(), name))


def _read(path: Path, name: str, start: int, stop: int) -> Array:
    with guard.open_hdf5(path) as file:
        return guard.read_rows(guard.find_array(file, name), start, stop)
