"""Writing that either replaces a file whole or leaves it as it was."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from milkit.errors import MilkitError


@contextmanager
def atomic_path(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path beside `path`, which takes its place if the block succeeds."""
    target = Path(path).resolve()
    check_target(path)
    temporary = target.with_name(f".{target.name[:50]}.{secrets.token_hex(4)}.tmp")
    try:
        yield temporary
        with temporary.open("r+b") as written:
            os.fsync(written.fileno())
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else error
        raise MilkitError(f"Cannot write {path}: {reason}.") from error
    finally:
        temporary.unlink(missing_ok=True)


def check_target(path: str | os.PathLike[str]) -> None:
    """Refuse a place where no file can go. Call it before long work, so that none is lost."""
    target = Path(path).resolve()
    if target.exists() and not target.is_file():
        raise MilkitError(f"Cannot write {path}: it is not a regular file. Name a file.")
    if not target.parent.is_dir():
        raise MilkitError(f"Cannot write {path}: the folder {target.parent} does not exist.")
    if not os.access(target.parent, os.W_OK):
        raise MilkitError(f"Cannot write {path}: the folder {target.parent} is read-only.")
