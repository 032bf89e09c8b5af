"""From a Dataset to a file, in milkit's format or through a reader that writes its own."""

from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory

from milkit.data.dataset import Dataset
from milkit.data.reading import Reader, reader_with
from milkit.errors import MilkitError
from milkit.storage.atomic import atomic_path, check_target


def write(data: Dataset, path: str | PathLike[str]) -> None:
    """Write data, atomically, in the format that the suffix names.

    ``.h5`` is a Dataset file. A name without a suffix, or with a final slash, is a folder.
    """
    writer, target = find_writer(path), Path(path)
    if writer is None:
        data.save(path)
        return
    try:
        if _is_folder(path):
            with TemporaryDirectory(".tmp", ".milkit-", target.resolve().parent) as scratch:
                folder = Path(scratch) / "bags"
                folder.mkdir()
                writer.write(data, folder)
                folder.replace(target.resolve())
        else:
            # The temporary file ends as the target does, since that may choose the dialect.
            with atomic_path(path) as temporary:
                named = temporary.with_suffix(target.suffix)
                try:
                    writer.write(data, named)
                    named.replace(temporary)
                finally:
                    named.unlink(missing_ok=True)
    except (OSError, UnicodeEncodeError) as error:
        raise MilkitError(f"Cannot write {path}: {error}.") from error


def find_writer(path: str | PathLike[str]) -> Reader | None:
    """Return the reader that writes a path, or None for a Dataset file. Refuse a bad target."""
    target = Path(path)
    if not _is_folder(path):
        check_target(path)
        return None if target.suffix.lower() in (".h5", ".hdf5") else reader_with("write", target)
    if not target.exists():
        check_target(path)
    elif not target.is_dir() or any(target.iterdir()):
        raise MilkitError(f"Cannot write the folder {path}: it exists. Name a new or empty one.")
    return reader_with("write", target.resolve().parent)


def _is_folder(path: str | PathLike[str]) -> bool:
    return str(path).endswith("/") or not Path(path).suffix or Path(path).is_dir()
