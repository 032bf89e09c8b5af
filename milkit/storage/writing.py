"""Writing HDF5 in which every byte of content is under a checksum."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from typing import Any

import h5py
import numpy as np

from milkit.errors import MilkitError
from milkit.progress import progress
from milkit.storage.atomic import atomic_path
from milkit.storage.guard import FORMAT_VERSION

MAX_TEXT_BYTES = 4096
_CHUNK_BYTES = 2**18
_CHUNKS_PER_WRITE = 32


@contextmanager
def create_file(path: str | PathLike[str], file_format: str) -> Iterator[h5py.File]:
    """Yield a new file of one of milkit's formats, which replaces `path` once it is whole."""
    # The 1.10 layout is the first to checksum the chunk index. In older ones a flipped address can
    # point at padding, and zeros pass Fletcher's checksum. Without a chunk cache, a full disk
    # raises at the write rather than crashing HDF5 at the close.
    with atomic_path(path) as temporary:
        file = h5py.File(temporary, "w-", libver=("v110", "v110"), rdcc_nbytes=0)
        try:
            write_attribute(file, "format", file_format)
            write_attribute(file, "format_version", FORMAT_VERSION)
            yield file
        except BaseException:
            with suppress(OSError, RuntimeError):  # on a full disk the close fails too
                file.close()
            raise
        try:
            file.close()
        except RuntimeError as error:  # h5py's word for a flush that fails
            code = re.search(r"errno = (\d+)", str(error))
            raise OSError(int(code[1]) if code else 0, str(error)) from error


def write_attribute(node: h5py.Group, name: str, value: Any) -> None:
    """Write a number or a piece of text as an attribute, unless it is None."""
    if isinstance(value, str):
        node.attrs[name] = _fixed_width([value], name).reshape(())
    elif value is not None:
        node.attrs[name] = value


def write_array(group: h5py.Group, name: str, values: Any) -> None:
    """Write an array, or lazy instances a few chunks at a time, unless it is None."""
    if values is None:
        return
    if values.dtype.kind in "OU":
        values = _fixed_width(values.ravel(), name).reshape(values.shape)
    if 0 in values.shape:
        group.create_dataset(name, values.shape, values.dtype)
        return
    row_bytes = math.prod(values.shape[1:]) * values.dtype.itemsize
    chunk_rows = min(max(_CHUNK_BYTES // row_bytes, 1), len(values))
    stored = group.create_dataset(
        name, values.shape, values.dtype, chunks=(chunk_rows, *values.shape[1:]), fletcher32=True
    )
    step = chunk_rows * _CHUNKS_PER_WRITE
    if len(values) <= step:
        stored[:] = values[:]
        return
    with progress(f"Writing {name}", len(values)) as advance:
        for start in range(0, len(values), step):
            stored[start : start + step] = values[start : start + step]
            advance(step)


def write_columns(group: h5py.Group, name: str, columns: dict[str, Any]) -> None:
    """Write named columns as a group, unless there are none."""
    if columns:
        folder = group.create_group(name, track_order=True)
        for column, values in columns.items():
            write_array(folder, _escape(column), values)


def _escape(name: str) -> str:
    """Percent-encode what HDF5 would read as a path."""
    if not name:
        raise MilkitError("A column has an empty name. Give it one.")
    escaped = name.replace("%", "%25").replace("/", "%2F").replace("\0", "%00")
    return "%2E" if escaped == "." else escaped


def _fixed_width(texts: Any, name: str) -> Any:
    """Encode text at a fixed width: HDF5 keeps variable-length strings outside every checksum."""
    try:
        encoded = [text.encode() for text in texts]
    except UnicodeEncodeError as error:
        raise MilkitError(f"{error.object!r} in {name} is not valid Unicode text.") from error
    for text in encoded:
        if len(text) > MAX_TEXT_BYTES or b"\0" in text:
            raise MilkitError(
                f"Cannot store {text.decode()[:40]!r} in {name}: text is limited to "
                f"{MAX_TEXT_BYTES} bytes, and cannot hold a NUL character."
            )
    return np.array(encoded, h5py.string_dtype("utf-8", max([1, *map(len, encoded)])))
