"""A model file's JSON manifest, which can be read without loading any algorithm."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from typing import Any

import h5py
import numpy as np

from milkit import annotations
from milkit.errors import MilkitError
from milkit.registry import BUNDLED
from milkit.storage import guard
from milkit.storage.writing import write_array

MAX_MANIFEST_BYTES = 2**24


def write_manifest(file: h5py.File, manifest: dict[str, Any]) -> None:
    """Store the manifest as UTF-8 bytes, which can carry a checksum as a string cannot."""
    text = json.dumps(manifest, allow_nan=False).encode()
    _check_size(len(text))
    write_array(file, "manifest", np.frombuffer(text, np.uint8))


def read_manifest(file: h5py.File) -> Any:
    """Return the parsed manifest."""
    _check_size(guard.find_array(file, "manifest").nbytes)
    return json.loads(guard.read_array(file, "manifest").tobytes())


@contextmanager
def open_model(path: str | PathLike[str]) -> Iterator[tuple[h5py.File, Any]]:
    """Yield a model file and its manifest. Whatever then goes wrong is put down to the file."""
    with guard.open_hdf5(path, guard.MODEL) as file:
        try:
            yield file, read_manifest(file)
        except (MilkitError, OSError):
            raise
        except Exception as error:  # plugins' code meets the file's values here, and may raise any
            raise MilkitError(f"The model's parts do not fit together: {error!r}") from error


def spell(node: Any) -> str:
    """Write a parameter's stored value as the command line takes it."""
    match node:
        case {"component": {"name": name, "distribution": provider, "params": dict(params)}}:
            prefix = "" if provider == BUNDLED else f"{provider}:"
            settings = ",".join(f"{key}={spell(value)}" for key, value in params.items())
            return f"{prefix}{name}:{settings}".rstrip(":")
        case {"tuple": list(items)} | list(items):
            return annotations.spell([spell(item) for item in items])
        case {"float": str(text)}:
            return text
    return annotations.spell(node)


def _check_size(n_bytes: int) -> None:
    if n_bytes > MAX_MANIFEST_BYTES:
        raise MilkitError(f"A model's manifest is limited to {MAX_MANIFEST_BYTES:,} bytes.")
