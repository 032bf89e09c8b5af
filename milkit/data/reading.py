"""From a path to a Dataset and back, through whichever reader plugin knows the format."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

from milkit import registry
from milkit.configurable import Configurable, check_params, parameters
from milkit.data.dataset import Dataset, refuse_missing
from milkit.data.examples import EXAMPLE_PREFIX, load_example
from milkit.data.lazy import LazyInstances
from milkit.errors import MilkitError, listing, unknown
from milkit.storage import guard
from milkit.storage.bag_file import load_bag
from milkit.storage.dataset_file import load_dataset
from milkit.typing import Task


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read a file. These are the keywords of `read`, and options on the command line.

    Attributes
    ----------
    bag_column, label_column, ignore_columns
        Columns by name, or by position from 1.
    task
        Whether labels are classes or real values; by default, told from their spelling.
    allow_missing
        Let missing values through as NaN, for an estimator to impute.
    reader
        The reader and its settings; by default, the one that accepts the path.
    """

    bag_column: str | int | None = None
    label_column: str | int | None = None
    ignore_columns: tuple[str | int, ...] = ()
    task: Task | None = None
    allow_missing: bool = False
    reader: "Reader | str | None" = None


class Reader(Configurable, ABC):
    """Turns one kind of file into a Dataset."""

    kind = "reader"
    suffixes: ClassVar[tuple[str, ...]] = ()

    def accepts(self, path: Path) -> bool:
        """Say whether this reader should handle a path; by default, from its suffix."""
        return path.name.lower().endswith(self.suffixes)

    @abstractmethod
    def __call__(self, path: Path, options: ReadOptions) -> Dataset:
        """Read a file, or raise a `MilkitError` that says what is wrong and where."""


def read(source: str | PathLike[str], **options: Any) -> Dataset:
    """Read any supported file, folder or ``example:NAME``. Keywords are those of `ReadOptions`."""
    if strangers := options.keys() - parameters(ReadOptions).keys():
        raise unknown("reading option", strangers.pop(), parameters(ReadOptions))
    settings = ReadOptions(**options)
    data = _load(source, settings)
    if settings.task and data.labels is not None:
        data = data.with_labels(data.labels, settings.task)
    if not settings.allow_missing and not isinstance(data.instances, LazyInstances):
        data.map_blocks(refuse_missing)
    return data


def _load(source: str | PathLike[str], options: ReadOptions) -> Dataset:
    if str(source).startswith(EXAMPLE_PREFIX):
        return load_example(str(source).removeprefix(EXAMPLE_PREFIX))
    path = Path(source)
    if not path.exists():
        raise MilkitError(f"There is no file or folder {path}.")
    try:
        if found := guard.format_of(path):
            return load_bag(path) if found == guard.BAG else load_dataset(path)
        reader = Reader.resolve(options.reader) if options.reader else _reader_for(path)
        check_params(reader)
        return reader(path, options)
    except OSError as error:
        raise MilkitError(f"Cannot read {path}: {error.strerror or error}.") from error


def _reader_for(path: Path) -> Reader:
    readers: list[Reader] = [entry.cls() for entry in registry.entries("reader")]
    for reader in readers:
        if reader.accepts(path):
            return reader
    known = listing((suffix for reader in readers for suffix in reader.suffixes), limit=30)
    raise MilkitError(
        f"{path} is not a milkit file, and no reader takes it. They take {known}; "
        "name one with --reader."
    )
