"""`Dataset`: one flat instance matrix, cut into bags by offsets."""

import copy
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise
from os import PathLike
from typing import Any, TypeVar, overload

import numpy as np

from milkit.data import checks
from milkit.data.labels import infer_task, real_values
from milkit.data.lazy import LazyInstances, map_rows, select_rows
from milkit.errors import MilkitError, listing
from milkit.threads import map_threads
from milkit.typing import Array, Floats, Ints, Task

Result = TypeVar("Result")

# A block is large enough that threads seldom wait for each other, and small enough that its scores
# for a batch of starts, or its kernel columns, are no burden.
_BLOCK_VALUES = 2**22
_BLOCK_INSTANCES = 2**15
_BLOCK_BAGS = 2**13


@dataclass(frozen=True, eq=False)
class Bag:
    """One bag: an (instances, features) matrix, and what is known about it."""

    instances: Floats
    bag_id: str = "0"
    label: Any = None
    feature_names: Array | None = None
    instance_ids: Array | None = None
    instance_columns: dict[str, Array] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.instances)

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.array(self.instances, dtype, copy=copy)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a Bag file, atomically."""
        from milkit.storage.bag_file import save_bag

        save_bag(self, path)


class Dataset:
    """Bags of instances. An ordinary table is a Dataset whose bags hold one instance each.

    ``len(data)`` counts bags, ``data[i]`` is a `Bag`, and ``data[rows]`` is a Dataset.

    Parameters
    ----------
    instances : (N, D) array or LazyInstances
    bag_offsets : (B + 1,) integers, optional
        Bag i is ``instances[bag_offsets[i]:bag_offsets[i + 1]]``. By default, one row a bag.
    labels : (B,), optional
    bag_ids, feature_names, instance_ids : text of length B, D and N, optional
    bag_columns, instance_columns : mappings of arrays whose first axis is B or N, optional
    task : "classification" or "regression", optional
        By default floats are real labels, unless they are at most two whole numbers.
    reader : str, optional
        The reader and settings that computed the features, so that new data is treated alike.
    allow_missing : bool
        Accept NaN and infinity, which an estimator with ``impute="mean"`` fills in.
    """

    def __init__(
        self,
        instances: Any,
        bag_offsets: Any = None,
        labels: Any = None,
        *,
        bag_ids: Any = None,
        feature_names: Any = None,
        instance_ids: Any = None,
        bag_columns: Mapping[str, Any] | None = None,
        instance_columns: Mapping[str, Any] | None = None,
        task: Task | None = None,
        reader: str | None = None,
        allow_missing: bool = False,
    ) -> None:
        lazy = isinstance(instances, LazyInstances)
        self.instances: Floats | LazyInstances = (
            instances if lazy else checks.as_instances(instances)
        )
        n, width = self.instances.shape
        offsets = np.arange(n + 1) if bag_offsets is None else bag_offsets
        self.bag_offsets = checks.as_offsets(offsets, n)
        ids = range(len(self)) if bag_ids is None else bag_ids
        self.bag_ids = checks.as_text(ids, len(self), "bag ids", unique=bag_ids is not None)
        if (empty := self.bag_sizes == 0).any():
            raise MilkitError(f"Bag {listing(self.bag_ids[empty])} is empty: it has no instance.")
        self.feature_names = self.instance_ids = None
        if feature_names is not None:
            self.feature_names = checks.as_text(feature_names, width, "feature names")
        if instance_ids is not None:
            self.instance_ids = checks.as_text(instance_ids, n, "instance ids")
        self.bag_columns = checks.as_columns(bag_columns, len(self))
        self.instance_columns = checks.as_columns(instance_columns, n)
        self.reader = reader
        self._set_labels(labels, task)
        if not (lazy or allow_missing):
            self.map_blocks(refuse_missing)

    @classmethod
    def from_bags(cls, bags: Iterable[Any], labels: Any = None, **details: Any) -> "Dataset":
        """Build a Dataset from (instances, features) arrays. Keywords are the constructor's."""
        bags = list(bags)
        if not bags:
            raise MilkitError("There are no bags: the data is empty.")
        if all(isinstance(bag, Bag) for bag in bags):
            details = _details_of(bags) | details
            if labels is None and all(bag.label is not None for bag in bags):
                labels = [bag.label for bag in bags]
        ids = details.get("bag_ids")
        names = range(len(bags)) if ids is None else checks.as_text(ids, len(bags), "bag ids")
        arrays = [checks.as_instances(b, f"Bag {n!r}") for b, n in zip(bags, names, strict=True)]
        for name, array in zip(names, arrays, strict=True):
            if array.shape[1] != arrays[0].shape[1]:
                raise MilkitError(
                    f"Bag {name!r} has {array.shape[1]} features, "
                    f"but bag {names[0]!r} has {arrays[0].shape[1]}."
                )
        offsets = np.cumsum([0, *map(len, arrays)])
        return cls(np.concatenate(arrays), offsets, labels, **details)

    def __len__(self) -> int:
        return len(self.bag_offsets) - 1

    def __iter__(self) -> Iterator[Bag]:
        return (self[i] for i in range(len(self)))

    def __repr__(self) -> str:
        return (
            f"<Dataset of {len(self):,} bags, {self.n_instances:,} instances, "
            f"{self.n_features:,} features>"
        )

    @property
    def shape(self) -> tuple[int, int]:
        """(bags, features), by which scikit-learn knows to index a Dataset like an array."""
        return len(self), self.n_features

    @property
    def n_instances(self) -> int:
        """The number of instances in all bags."""
        return len(self.instances)

    @property
    def n_features(self) -> int:
        """The number of features."""
        return int(self.instances.shape[1])

    @property
    def bag_sizes(self) -> Ints:
        """The number of instances in each bag."""
        return self.bag_offsets[1:] - self.bag_offsets[:-1]

    @property
    def is_table(self) -> bool:
        """Whether every bag holds one instance."""
        return self.n_instances == len(self)

    @property
    def y(self) -> Array:
        """The labels, or an error if there are none."""
        if self.labels is None:
            raise MilkitError(
                "The data has no labels. Name their column with --label-column, "
                "or give a table of them with --labels."
            )
        return self.labels

    def rows_of(self, bags: Ints) -> Ints:
        """Return the instance rows of some bags, in order."""
        sizes = self.bag_offsets[bags + 1] - self.bag_offsets[bags]
        shifts = self.bag_offsets[bags] - (np.cumsum(sizes) - sizes)
        return np.asarray(np.arange(sizes.sum()) + np.repeat(shifts, sizes))

    def bags_of(self, rows: Ints) -> Ints:
        """Return the bag that holds each instance row."""
        return np.searchsorted(self.bag_offsets, rows, side="right") - 1

    @overload
    def __getitem__(self, key: int | np.integer[Any]) -> Bag: ...
    @overload
    def __getitem__(self, key: slice | Array | list[int] | tuple[Any, ...]) -> "Dataset": ...
    def __getitem__(self, key: Any) -> "Bag | Dataset":
        if isinstance(key, tuple):  # scikit-learn asks for data[rows, ...]
            key = key[0]
        if isinstance(key, int | np.integer):
            index = range(len(self))[key]
            one = self._block((index, index + 1))
            return Bag(
                one.instances[:],
                one.bag_ids[0],
                None if one.labels is None else one.labels.tolist()[0],
                one.feature_names,
                one.instance_ids,
                one.instance_columns,
            )
        bags = np.arange(len(self))[key]
        if len(bags) == 0:
            raise MilkitError("The selection holds no bags.")
        rows, source = self.rows_of(bags), self.instances
        instances = select_rows(source, rows) if isinstance(source, LazyInstances) else source[rows]
        return self._part(bags, rows, instances, np.cumsum(np.r_[0, self.bag_sizes[bags]]))

    def with_labels(self, labels: Any, task: Task | None = None) -> "Dataset":
        """Return the same bags with other labels."""
        relabelled = copy.copy(self)
        relabelled._set_labels(labels, task)
        return relabelled

    def transformed(self, function: Callable[[Floats], Floats]) -> "Dataset":
        """Return the same bags with `function` applied to their rows.

        Data larger than a block is not copied: the function runs whenever a block is read.
        """
        source = self.instances
        small = self.n_instances * self.n_features <= _BLOCK_VALUES
        instances = function(source[:]) if small else map_rows(source, function)
        return self._replace(instances=instances, feature_names=None)

    def as_table(self) -> "Dataset":
        """Return each instance as a bag of its own, with the id and label of its bag."""
        bags = np.repeat(np.arange(len(self)), self.bag_sizes)
        return self._part(bags, slice(None), self.instances, np.arange(self.n_instances + 1))

    def blocks(self) -> Iterator["Dataset"]:
        """Yield runs of whole bags, in order, each in memory and some megabytes in size."""
        return map(self._block, self._block_bounds())

    def map_blocks(self, function: Callable[["Dataset"], Result]) -> list[Result]:
        """Apply `function` to each of the `blocks`, on the threads that ``n_jobs`` allows."""
        return map_threads(lambda bounds: function(self._block(bounds)), self._block_bounds())

    def save(self, path: str | PathLike[str]) -> None:
        """Write a Dataset file, atomically."""
        from milkit.storage.dataset_file import save_dataset

        save_dataset(self, path)

    def _set_labels(self, labels: Any, task: Task | None) -> None:
        if task not in (None, "classification", "regression"):
            raise MilkitError(f"The task must be 'classification' or 'regression', not {task!r}.")
        self.labels = None if labels is None else checks.as_labels(labels, self.bag_ids)
        self.task = None if self.labels is None else task or infer_task(self.labels)
        if self.task == "regression":
            self.labels = checks.as_labels(real_values(self.y), self.bag_ids)

    def _block_bounds(self) -> list[tuple[int, int]]:
        size = min(max(_BLOCK_VALUES // self.n_features, 1), _BLOCK_INSTANCES)
        cuts = np.searchsorted(self.bag_offsets, np.arange(0, self.n_instances, size))
        return list(
            pairwise(sorted({*cuts.tolist(), *range(0, len(self), _BLOCK_BAGS), len(self)}))
        )

    def _block(self, bounds: tuple[int, int]) -> "Dataset":
        offsets = self.bag_offsets[bounds[0] : bounds[1] + 1]
        rows = slice(offsets[0], offsets[-1])
        return self._part(slice(*bounds), rows, self.instances[rows], offsets - offsets[0])

    def _part(self, bags: Any, rows: Any, instances: Any, offsets: Ints) -> "Dataset":
        return self._replace(
            instances=instances,
            bag_offsets=offsets,
            bag_ids=self.bag_ids[bags],
            labels=None if self.labels is None else self.labels[bags],
            instance_ids=None if self.instance_ids is None else self.instance_ids[rows],
            bag_columns={name: column[bags] for name, column in self.bag_columns.items()},
            instance_columns={name: column[rows] for name, column in self.instance_columns.items()},
        )

    def _replace(self, **attributes: Any) -> "Dataset":
        """Copy with changes that are known to be consistent, skipping the checks."""
        changed = object.__new__(Dataset)
        vars(changed).update(vars(self), **attributes)
        return changed


def refuse_missing(block: Dataset) -> None:
    """Name the first value that is not finite, by bag, row and column."""
    instances = block.instances[:]
    finite = np.isfinite(instances)
    if finite.all():
        return
    row, column = np.unravel_index(finite.argmin(), finite.shape)
    raise MilkitError(
        f"Bag {place_of(block, int(row), int(column))}: "
        f"{instances[row, column]} is not a finite number. Correct it, or give --impute mean."
    )


def place_of(block: Dataset, row: int, column: int) -> str:
    """Say where a value is: its bag's id, its row in that bag, and its column."""
    bag = block.bags_of(np.array([row]))[0]
    name = column + 1 if block.feature_names is None else repr(block.feature_names[column])
    return f"{block.bag_ids[bag]!r}, row {row - block.bag_offsets[bag] + 1}, column {name}"


def _details_of(bags: list[Bag]) -> dict[str, Any]:
    """Collect what all the bags know beyond their instances, as Dataset keywords."""
    ids = [bag.bag_id for bag in bags]
    shared = [c for c in bags[0].instance_columns if all(c in b.instance_columns for b in bags)]
    instance_ids = [bag.instance_ids for bag in bags if bag.instance_ids is not None]
    return {
        "bag_ids": None if set(ids) == {Bag.bag_id} else ids,
        "feature_names": bags[0].feature_names,
        "instance_ids": np.concatenate(instance_ids) if len(instance_ids) == len(bags) else None,
        "instance_columns": {
            name: np.concatenate([bag.instance_columns[name] for bag in bags]) for name in shared
        },
    }
