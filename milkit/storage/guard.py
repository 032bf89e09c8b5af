"""Opening HDF5 files that come from someone else, or that may be damaged."""

import math
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any

import h5py
import numpy as np

from milkit.errors import MilkitError
from milkit.memory import format_size, require_memory
from milkit.typing import Array

DATASET, BAG, MODEL = "milkit.dataset", "milkit.bag", "milkit.model"
FORMAT_VERSION = "1.0"
MAX_COMPRESSION = 2000  # about twice the best that gzip can do
_ALWAYS_PLAUSIBLE_BYTES = 2**24
_BYTES_PER_STRING = 60  # what Python adds to each

# Any other filter would make HDF5 look for a shared library to run.
_BUILT_IN_FILTERS = {
    getattr(h5py.h5z, f"FILTER_{name}")
    for name in ("DEFLATE", "SHUFFLE", "FLETCHER32", "SZIP", "NBIT", "SCALEOFFSET", "LZF")
}


@contextmanager
def reporting(path: str | PathLike[str]) -> Iterator[None]:
    """Put the file's name on errors, and turn h5py's many exceptions into one."""
    try:
        yield
    except MilkitError as error:
        raise MilkitError(f"{path}: {error}") from error
    except (PermissionError, BlockingIOError) as error:
        reason = "another program is writing it"
        if isinstance(error, PermissionError):
            reason = os.strerror(error.errno or 0)
        raise MilkitError(f"Cannot read {path}: {reason}.") from error
    except (OSError, KeyError, RuntimeError, TypeError, ValueError, OverflowError) as error:
        raise MilkitError(f"{path} is damaged, or is not an HDF5 file: {error}") from error


@contextmanager
def open_hdf5(path: str | PathLike[str], expected: str | None = None) -> Iterator[h5py.File]:
    """Open an HDF5 file that refers to nothing outside itself.

    With `expected`, the file must be of that milkit format, in a version that can be read.
    """
    if not Path(path).is_file():
        raise MilkitError(f"There is no file {path}.")
    with reporting(path), h5py.File(path, "r") as file:
        if expected is not None:
            _check_format(file, expected)
        # The callback must not use the file: h5py garbles an error that is raised inside it.
        outside = file.id.links.visit(
            lambda name, link: name if link.type == h5py.h5l.TYPE_EXTERNAL else None, info=True
        )
        if outside is not None:
            raise MilkitError(
                f"/{outside.decode()} is an external link. Copy its content into the file."
            )
        yield file


def format_of(path: str | PathLike[str]) -> str | None:
    """Return which of milkit's formats a file says it is, or None for any other file."""
    with reporting(path):
        if not Path(path).is_file() or not h5py.is_hdf5(path):
            return None
        with h5py.File(path, "r") as file:
            # Another program's attribute of this name may hold anything.
            single = "format" in file.attrs and file.attrs.get_id("format").shape in ((), (1,))
            found = read_attribute(file, "format") if single else None
    return found if found in (DATASET, BAG, MODEL) else None


def _check_format(file: h5py.File, expected: str) -> None:
    found, version = read_attribute(file, "format"), read_attribute(file, "format_version")
    if found != expected:
        raise MilkitError(f"Expected a {expected} file, but its format attribute is {found!r}.")
    if not isinstance(version, str) or not re.fullmatch(r"[1-9]\d{0,8}\.\d+", version):
        raise MilkitError(f'format_version must be text such as "1.0", not {version!r}.')
    if int(version.split(".")[0]) > int(FORMAT_VERSION.split(".")[0]):
        raise MilkitError(
            f"It has format version {version}, newer than this milkit's {FORMAT_VERSION}. "
            "Upgrade milkit."
        )


def read_attribute(node: h5py.HLObject, name: str) -> Any:
    """Return an attribute as a Python number or string, or None if it is absent."""
    if name not in node.attrs:
        return None
    attribute = node.attrs.get_id(name)
    # R writes a scalar as a vector of one.
    if attribute.shape not in ((), (1,)) or not _is_plain(attribute.dtype):
        raise MilkitError(f"The attribute {name!r} must be one number or one piece of text.")
    value = _by_name(np.ravel(node.attrs[name]), attribute.dtype, name).tolist()[0]
    return value.decode() if isinstance(value, bytes) else value


def find_array(group: h5py.Group, name: str) -> h5py.Dataset:
    """Return an array, still unread, once its declared size is known to be stored in the file."""
    if name not in group:
        raise MilkitError(f"{group.name.rstrip('/')}/{name} is missing.")
    array = group[name]
    # This comes before any look at the shape, which for a virtual dataset can open its sources.
    if isinstance(array, h5py.Dataset) and (array.is_virtual or array.external):
        how = "a virtual dataset" if array.is_virtual else "in external storage"
        raise MilkitError(f"{array.name} is {how}. Copy its content into the file.")
    if not isinstance(array, h5py.Dataset) or not array.shape:
        raise MilkitError(f"{array.name} must be an array.")
    if not _is_plain(array.dtype):
        raise MilkitError(f"{array.name} must hold numbers or text, not {array.dtype}.")
    properties = array.id.get_create_plist()
    filters = {properties.get_filter(i)[0] for i in range(properties.get_nfilters())}
    if strangers := filters - _BUILT_IN_FILTERS:
        raise MilkitError(f"{array.name} needs the HDF5 filter plugin {strangers}. Use gzip.")
    _check_stored(array)
    return array


def _is_plain(dtype: np.dtype[Any]) -> bool:
    return dtype.kind in "biuf" or h5py.check_string_dtype(dtype) is not None


def _check_stored(array: h5py.Dataset) -> None:
    """Refuse an array with parts that were never written, which HDF5 would read as zeros."""
    declared = math.prod(array.shape) * array.dtype.itemsize
    stored = array.id.get_storage_size()
    whole, chunk_bytes = stored >= declared, 0
    if array.chunks is not None and declared:
        grid = (-(-size // side) for size, side in zip(array.shape, array.chunks, strict=True))
        whole = array.id.get_num_chunks() == math.prod(grid)
        chunk_bytes = math.prod(array.chunks) * array.dtype.itemsize
    if not whole or stored > array.file.id.get_filesize():
        raise MilkitError(
            f"{array.name} declares {format_size(declared)}, but the file does not store it all."
        )
    if (
        unpacked := max(declared, chunk_bytes)
    ) > _ALWAYS_PLAUSIBLE_BYTES + MAX_COMPRESSION * stored:
        raise MilkitError(
            f"{array.name} declares {format_size(unpacked)} but stores {format_size(stored)}, "
            f"past the limit of {MAX_COMPRESSION:,} to 1. Write it with gzip alone."
        )
    require_memory(chunk_bytes, f"One chunk of {array.name}")


def bytes_in_memory(array: h5py.Dataset) -> int:
    """Return the size that an array from `find_array` will have once it is read."""
    is_text = h5py.check_string_dtype(array.dtype) or h5py.check_enum_dtype(array.dtype)
    return int(math.prod(array.shape) * (array.dtype.itemsize + _BYTES_PER_STRING * bool(is_text)))


def read_rows(array: h5py.Dataset, start: int, stop: int) -> Array:
    """Read rows of an array from `find_array`. Text comes back as Python strings."""
    n_bytes = bytes_in_memory(array) // max(array.shape[0], 1) * (stop - start)
    require_memory(n_bytes, f"Reading {array.name}")
    if h5py.check_string_dtype(array.dtype):
        try:
            return np.asarray(array.asstr("utf-8")[start:stop])
        except UnicodeDecodeError as error:
            raise MilkitError(f"{array.name} holds {error.object!r}, which is not UTF-8.") from None
    values = array[start:stop].astype(array.dtype.newbyteorder("="), copy=False)
    return _by_name(values, array.dtype, array.name)


def _by_name(values: Array, dtype: np.dtype[Any], where: str) -> Array:
    """Replace the codes of an enumeration, as R writes a factor or a logical, with their names."""
    if not (codes := h5py.check_enum_dtype(dtype)):
        return values
    names = {code: name for name, code in codes.items()}
    used, positions = np.unique(values, return_inverse=True)
    if not names.keys() >= set(used.tolist()):
        raise MilkitError(f"{where} holds a missing value, or one that its enumeration lacks.")
    words = np.array([names[code] for code in used.tolist()], object)
    return np.asarray((words == "TRUE" if set(words) <= {"TRUE", "FALSE"} else words)[positions])


def read_array(group: h5py.Group, name: str) -> Array:
    """Read a whole array, with every check."""
    array = find_array(group, name)
    return read_rows(array, 0, len(array))
