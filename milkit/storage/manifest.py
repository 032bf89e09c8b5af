"""A model file's JSON manifest, which can be read without loading any algorithm."""

import json
from typing import Any

import h5py
import numpy as np

from milkit.errors import MilkitError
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


def _check_size(n_bytes: int) -> None:
    if n_bytes > MAX_MANIFEST_BYTES:
        raise MilkitError(f"A model's manifest is limited to {MAX_MANIFEST_BYTES:,} bytes.")
