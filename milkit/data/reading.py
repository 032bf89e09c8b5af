"""From a path to a Dataset, through whichever reader plugin knows the format."""

import dataclasses
import re
from abc import ABC, abstractmethod
from contextlib import suppress
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from milkit import registry
from milkit.configurable import Configurable, check_params
from milkit.data.dataset import Dataset, place_of
from milkit.data.examples import EXAMPLE_PREFIX, load_example
from milkit.data.lazy import LazyInstances
from milkit.data.problems import PLACES_SHOWN, Problems
from milkit.data.read_options import ReadOptions
from milkit.data.rows import add_columns
from milkit.errors import MilkitError, listing, unknown, warn
from milkit.storage import guard
from milkit.storage.bag_file import load_bag
from milkit.storage.dataset_file import load_dataset

__all__ = ["ReadOptions", "Reader", "read"]

OPTION_NAMES = [f.name for f in dataclasses.fields(ReadOptions) if not f.name.startswith("_")]


class Reader(Configurable, ABC):
    """Turns one kind of file into a Dataset.

    Attributes
    ----------
    suffixes
        The endings of the files that it reads, in lower case.
    has_columns
        Whether it applies the options that name columns. If not, milkit applies
        ``ignore_columns`` and ``group_by`` to the features that it returns.
    """

    kind = "reader"
    suffixes: ClassVar[tuple[str, ...]] = ()
    has_columns: ClassVar[bool] = False

    def accepts(self, path: Path) -> bool:
        """Say whether this reader should handle a path; by default, from its suffix."""
        return path.name.lower().endswith(self.suffixes)

    @abstractmethod
    def __call__(self, path: Path, options: ReadOptions) -> Dataset:
        """Read a file. Report faults to `options`; raise a `MilkitError` if you cannot go on."""

    def write(self, data: Dataset, path: Path) -> None:
        """Optional: write `data` at a temporary `path`, which milkit then moves into place."""
        raise NotImplementedError

    def join(self, data: Dataset, path: Path, options: ReadOptions) -> Dataset:
        """Optional: return `data` with the labels that the file gives its bags, for --labels."""
        raise NotImplementedError


def read(source: str | PathLike[str], **options: Any) -> Dataset:
    """Read any supported file, folder or ``example:NAME``. Keywords are those of `ReadOptions`."""
    data, faults, remarks = examine(source, **options)
    if data is None or faults:
        lesser = [f"Warning: {remark}" for remark in remarks.paragraphs()]
        raise MilkitError(f"{source}: " + "\n".join(faults.paragraphs() + lesser))
    for remark in remarks.paragraphs():
        warn(f"{source}: {remark}")
    return data


def examine(
    source: str | PathLike[str], **options: Any
) -> tuple[Dataset | None, Problems, Problems]:
    """Return as much of the data as can be read, its fatal faults, and the other remarks."""
    if strangers := options.keys() - OPTION_NAMES:
        raise unknown("reading option", strangers.pop(), OPTION_NAMES)
    settings, data = ReadOptions(**options), None
    for path in filter(None, [source, settings.labels]):
        if not str(path).startswith(EXAMPLE_PREFIX) and not Path(path).exists():
            raise MilkitError(f"There is no file or folder {path}.")
    try:
        data = _load(source, settings)
        trained = settings._training and settings._training.reader
        if trained and data.reader not in (None, trained):
            remark = f"It was read with {data.reader!r}, but the training data with {trained!r}."
            settings.report(remark, fatal=False)
        if settings.labels is not None:
            table = Path(settings.labels)
            data = reader_with("join", table).join(data, table, settings)
        if settings.task and data.labels is not None:
            data = data.with_labels(data.labels, settings.task)
        if not settings.allow_missing and not isinstance(data.instances, LazyInstances):
            for block in data.blocks():
                report_missing(block, settings._faults)
    except OSError as error:
        settings.report(f"Cannot read {error.filename or 'it'}: {error.strerror or error}.")
    except MilkitError as error:
        message = str(error).removeprefix(f"{Path(source)}: ")
        settings.report(re.sub(f"^{re.escape(str(Path(source)))} is ", "It is ", message))
    return data, settings._faults, settings._remarks


def report_missing(block: Dataset, faults: Problems) -> None:
    """Name the values that are not finite, by bag, row and column."""
    instances = block.instances[:]
    kind = "Missing or infinite values. Correct them, or give --impute mean."
    if (finite := np.isfinite(instances)).all():
        return
    cells = np.argwhere(~finite)
    for row, column in cells[:PLACES_SHOWN]:
        faults.add(kind, f"bag {place_of(block, row, column)}: {instances[row, column]}")
    faults.add(kind, "", len(cells[PLACES_SHOWN:]))


def reader_with(method: str, path: Path) -> Reader:
    """Return the first reader that implements `method` and accepts a path."""
    classes = [entry.cls for entry in registry.entries("reader")]
    able: list[Reader] = [c() for c in classes if getattr(c, method) is not getattr(Reader, method)]
    for reader in able:
        if reader.accepts(path):
            return reader
    known = listing(dict.fromkeys(suffix for r in able for suffix in r.suffixes), limit=30)
    messages = {
        "join": f"Cannot take labels from {path}. Give a table: {known}.",
        "write": f"Cannot write a {path.suffix!r} file. Name a folder, a '.h5' file, or {known}.",
        "__call__": f"It is not a milkit file, and no reader takes it. They take {known}; "
        "name one with --reader.",
    }
    raise MilkitError(messages[method])


def stored_reader(spelling: str | None, path: Path) -> Reader | None:
    """Return the reader that other data was read with, if it is installed and takes this path."""
    with suppress(MilkitError):
        if spelling and (reader := Reader.resolve(spelling)).accepts(path):
            return reader
    return None


def _load(source: str | PathLike[str], options: ReadOptions) -> Dataset:
    path = Path(source)
    if str(source).startswith(EXAMPLE_PREFIX):
        data = load_example(str(source).removeprefix(EXAMPLE_PREFIX))
    elif found := guard.format_of(path):
        data = load_bag(path) if found == guard.BAG else load_dataset(path)
    elif path.is_file() and path.stat().st_size == 0:
        raise MilkitError("The file is empty.")
    else:
        reader = _reader_for(path, options)
        check_params(reader)
        # With a table of labels, --label-column names a column of that table.
        data = reader(
            path, dataclasses.replace(options, label_column=None) if options.labels else options
        )
        if reader.has_columns:
            return data
    if options.labels is None and (options.bag_column or options.label_column):
        options.report("--bag-column and --label-column do not apply to this format.", fatal=False)
    return _set_aside(data, options)


def _reader_for(path: Path, options: ReadOptions) -> Reader:
    if options.reader:
        return Reader.resolve(options.reader)
    stored = None if options._training is None else options._training.reader
    return stored_reader(stored, path) or reader_with("__call__", path)


def _set_aside(data: Dataset, options: ReadOptions) -> Dataset:
    """Turn the features that the options name into columns."""
    names = [str(position + 1) for position in range(data.n_features)]
    positions = {name: column for column, name in enumerate(names)}
    if data.feature_names is not None:
        names = list(data.feature_names)
        positions |= {name.casefold(): column for column, name in enumerate(names)}
    columns = {name.casefold() for name in (*data.bag_columns, *data.instance_columns)}
    asked = [str(name).casefold() for name in options.ignore_columns]
    if strangers := [name for name in asked if name not in positions and name not in columns]:
        raise unknown("column", strangers[0], names)
    asked.append((options.group_by or "").casefold())
    aside = sorted({positions[name] for name in asked if name and name in positions})
    if not aside:
        return data
    kept = np.setdiff1d(np.arange(data.n_features), aside)
    if len(kept) == 0:
        raise MilkitError("No column is left to be a feature.")
    values = np.concatenate([block.instances[:][:, aside] for block in data.blocks()])
    narrowed = data.transformed(partial(np.take, indices=kept, axis=1))
    narrowed.feature_names = None if data.feature_names is None else data.feature_names[kept]
    add_columns(narrowed, {names[c]: v for c, v in zip(aside, values.T, strict=True)}, options)
    return narrowed
