"""Opening HDF5 files that come from someone else, or that may be damaged."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import h5py
import numpy as np

from milkit.errors import MilkitError
from milkit.memory import format_size, require_memory
from milkit.typing import Array

DATASET, BAG, MODEL = "milkit.dataset", "milkit.bag", "milkit.model"
FORMAT_VERSION = "1.0"
MAX_TEXT_BYTES = 4096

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
        links: dict[str, Any] = {}
        file.visititems_links(links.__setitem__)
        for name, link in links.items():
            if isinstance(link, h5py.ExternalLink):
                raise MilkitError(f"/{name} is an external link. Copy its content into the file.")
        yield file


def format_of(path: str | PathLike[str]) -> str | None:
    """Return which of milkit's formats a file says it is, or None for any other file."""
    if not Path(path).is_file() or not h5py.is_hdf5(path):
        return None
    with reporting(path), h5py.File(path, "r") as file:
        found = read_attribute(file, "format")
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
    values = np.ravel(node.attrs[name]).tolist()  # R writes a scalar as a vector of one
    if len(values) != 1 or not isinstance(values[0], str | bytes | int | float):
        raise MilkitError(f"The attribute {name!r} must be one number or one piece of text.")
    return values[0].decode() if isinstance(values[0], bytes) else values[0]


def find_array(group: h5py.Group, name: str) -> h5py.Dataset:
    """Return an array, still unread, once its declared size is known to be stored in the file."""
    if name not in group:
        raise MilkitError(f"{group.name.rstrip('/')}/{name} is missing.")
    array = group[name]
    if not isinstance(array, h5py.Dataset) or not array.shape:
        raise MilkitError(f"{array.name} must be an array.")
    if array.is_virtual or array.external:
        how = "a virtual dataset" if array.is_virtual else "in external storage"
        raise MilkitError(f"{array.name} is {how}. Copy its content into the file.")
    text = h5py.check_string_dtype(array.dtype)
    if text is None and array.dtype.kind not in "biuf":
        raise MilkitError(f"{array.name} must hold numbers or text, not {array.dtype}.")
    properties = array.id.get_create_plist()
    filters = {properties.get_filter(i)[0] for i in range(properties.get_nfilters())}
    if strangers := filters - _BUILT_IN_FILTERS:
        raise MilkitError(f"{array.name} needs the HDF5 filter plugin {strangers}. Use gzip.")
    _check_stored(array, checksummed=filters == {h5py.h5z.FILTER_FLETCHER32})
    return array


def _check_stored(array: h5py.Dataset, *, checksummed: bool) -> None:
    declared = math.prod(array.shape) * array.dtype.itemsize
    stored = array.id.get_storage_size()
    if array.chunks is None:
        whole = stored >= declared
    else:
        chunk_bytes = math.prod(array.chunks) * array.dtype.itemsize
        require_memory(chunk_bytes, f"One chunk of {array.name}")
        chunks: list[Any] = []
        array.id.chunk_iter(chunks.append)
        grid = (-(-size // side) for size, side in zip(array.shape, array.chunks, strict=True))
        whole = len(chunks) == math.prod(grid)
        # The chunk index has no checksum, and a flipped bit there can switch a chunk's off.
        if checksummed and any(c.filter_mask or c.size != chunk_bytes + 4 for c in chunks):
            raise MilkitError(f"The chunk index of {array.name} is damaged.")
    if not whole or stored > array.file.id.get_filesize():
        raise MilkitError(
            f"{array.name} declares {format_size(declared)}, but the file does not store it all."
        )


def read_rows(array: h5py.Dataset, start: int, stop: int) -> Array:
    """Read rows of an array from `find_array`. Text comes back as Python strings."""
    shape = (stop - start, *array.shape[1:])
    require_memory(math.prod(shape) * array.dtype.itemsize, f"Reading {array.name}")
    if array.chunks is not None:
        # HDF5 reads a chunk that a damaged index hides as zeros; a direct read raises.
        corners = [range(0, n, side) for n, side in zip(array.shape, array.chunks, strict=True)]
        corners[0] = range(start - start % array.chunks[0], stop, array.chunks[0])
        for corner in product(*corners):
            array.id.read_direct_chunk(corner)
    source = array.asstr("utf-8") if h5py.check_string_dtype(array.dtype) else array
    return np.asarray(source[start:stop])


def read_array(group: h5py.Group, name: str) -> Array:
    """Read a whole array, with every check."""
    array = find_array(group, name)
    return read_rows(array, 0, len(array))


def read_optional(group: h5py.Group, name: str) -> Array | None:
    """Read a whole array if it is there."""
    return read_array(group, name) if name in group else None


def read_columns(group: h5py.Group, name: str) -> dict[str, Array]:
    """Read every array of a group, if it is there."""
    columns = group.get(name, {})
    if isinstance(columns, h5py.Dataset):
        raise MilkitError(f"{columns.name} must be a group.")
    return {unquote(column): read_array(columns, column) for column in columns}
