"""The reader and writer of a folder with one file a bag."""

import dataclasses
import re
from collections import Counter
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

import milkit
from milkit.typing import Floats
from milkit_plugins.readers.label_table import join_table
from milkit_plugins.readers.table_export import write_bag_columns

_BAG_SUFFIXES = (".h5", ".hdf5", ".npy")
_COLUMNS_FILE = "bag_columns.csv"


@dataclass
class FolderReader(milkit.Reader):
    """A folder of Bag files, CLAM or Trident .h5 files, or .npy files. The bags stay on disk."""

    name = "folder"

    def accepts(self, path: Path) -> bool:
        return path.is_dir()

    def __call__(self, path: Path, options: milkit.ReadOptions) -> milkit.Dataset:
        bags = _consistent(_scan(path, options), options)
        if not bags:
            raise milkit.MilkitError("None of its files can be used.")
        data = _joined(bags)
        if (path / _COLUMNS_FILE).is_file():
            plain = dataclasses.replace(options, bag_column=None, label_column=None)
            data = join_table(data, path / _COLUMNS_FILE, plain, labelled=False)
        return data

    def write(self, data: milkit.Dataset, path: Path) -> None:
        digits = len(str(len(data)))
        with milkit.progress("Writing bags", len(data)) as advance:
            for number, bag in enumerate(data, 1):
                # The number keeps the order, and tells apart ids that a file name cannot.
                safe = re.sub(r"[^\w.-]", "_", bag.bag_id, flags=re.ASCII)[:80]
                bag.save(path / f"{number:0{digits}}-{safe}.h5")
                advance(1)
        if data.bag_columns:
            write_bag_columns(data, path / _COLUMNS_FILE)


def _scan(folder: Path, options: milkit.ReadOptions) -> dict[Path, milkit.Dataset]:
    """Open every file, keeping all that it says except its instances."""
    entries = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    files = [path for path in entries if path.suffix.lower() in _BAG_SUFFIXES]
    if not files:
        inner = [p for p in entries if any(f.suffix in _BAG_SUFFIXES for f in p.glob("*"))]
        hint = f" Did you mean {inner[0]}?" if inner else ""
        if any(path.suffix == ".pt" for path in entries):
            hint += " .pt files are pickles, which can run code; save them with numpy.save."
        raise milkit.MilkitError(f"The folder has no .h5 or .npy file.{hint}")
    bags = {}
    with milkit.progress("Opening files", len(files)) as advance:
        for path in files:
            try:
                bags[path] = _outline(path)
            except milkit.MilkitError as error:
                reason = str(error).removeprefix(f"{path}: ")
                options.report_bad("Unusable files", f"{path.name}: {reason}", "Remove them")
            advance(1)
    return bags


def _outline(path: Path) -> milkit.Dataset:
    bag = milkit.read(path, allow_missing=True)
    if len(bag) > 1:
        raise milkit.MilkitError(f"It holds {len(bag):,} bags, not one.")
    shape, dtype = bag.instances.shape, bag.instances.dtype
    bag.instances = milkit.LazyInstances(shape, dtype, partial(_reread, path.resolve(), shape))
    return bag


def _reread(path: Path, shape: tuple[int, int], start: int, stop: int) -> Floats:
    instances = milkit.read(path, allow_missing=True).instances
    if instances.shape != shape:
        raise milkit.MilkitError(f"{path} has changed since its folder was opened.")
    return instances[start:stop]


def _consistent(
    bags: dict[Path, milkit.Dataset], options: milkit.ReadOptions
) -> list[milkit.Dataset]:
    """Report and leave out the files that disagree with most others."""
    widths = Counter(bag.n_features for bag in bags.values())
    width = max(widths, key=widths.__getitem__, default=0)
    spellings = Counter(
        tuple(b.feature_names) for b in bags.values() if b.feature_names is not None
    )
    usual = max(spellings, key=spellings.__getitem__, default=())
    labelled = any(bag.labels is not None for bag in bags.values())
    needs_label = labelled and options.labels is None and options.like is None
    kept: dict[str, milkit.Dataset] = {}
    for path, bag in bags.items():
        if bag.n_features != width:
            fault = f"It has {bag.n_features} features, and the others have {width}."
        elif bag.feature_names is not None and tuple(bag.feature_names) != usual:
            fault = "Its features have other names, or another order, than the others'."
        elif bag.bag_ids[0] in kept:
            fault = f"An earlier file also holds bag {bag.bag_ids[0]!r}."
        elif needs_label and bag.labels is None:
            fault = "It has no label, though others do."
        else:
            kept[bag.bag_ids[0]] = bag
            continue
        options.report_bad("Unusable files", f"{path.name}: {fault}", "Remove them")
    for name in dict.fromkeys(name for bag in kept.values() for name in bag.instance_columns):
        if not _is_shared(name, list(kept.values())):
            options.report(f"Not every file has the same {name!r}; left out.", fatal=False)
    return list(kept.values())


def _is_shared(name: str, bags: list[milkit.Dataset]) -> bool:
    columns = [bag.instance_columns.get(name) for bag in bags]
    return len({None if column is None else column.shape[1:] for column in columns}) == 1


def _joined(bags: list[milkit.Dataset]) -> milkit.Dataset:
    offsets = np.cumsum([0, *(bag.n_instances for bag in bags)])
    dtype = np.result_type(*{bag.instances.dtype for bag in bags})
    load = partial(_load, [bag.instances for bag in bags])
    labels = [bag.labels.tolist()[0] for bag in bags if bag.labels is not None]
    ids = [bag.instance_ids for bag in bags if bag.instance_ids is not None]
    return milkit.Dataset(
        milkit.LazyInstances.by_bag(offsets, bags[0].n_features, dtype, load),
        offsets,
        labels if len(labels) == len(bags) else None,
        bag_ids=[bag.bag_ids[0] for bag in bags],
        feature_names=next((b.feature_names for b in bags if b.feature_names is not None), None),
        instance_ids=np.concatenate(ids) if len(ids) == len(bags) else None,
        instance_columns={
            name: np.concatenate([bag.instance_columns[name] for bag in bags])
            for name in bags[0].instance_columns
            if _is_shared(name, bags)
        },
    )


def _load(stored: list[Floats | milkit.LazyInstances], index: int) -> Floats:
    return stored[index][:]
