"""An instance matrix whose rows are read or computed only when they are asked for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from milkit.memory import require_memory
from milkit.typing import Floats, Ints

# Wanted rows that lie this close together are fetched in one read, with those between them.
_GAP_BYTES = 2**16
_SPAN_BYTES = 2**26


@dataclass(frozen=True)
class LazyInstances:
    """Stands in for an (instances, features) array that may be larger than memory.

    Indexing it by a row, a slice or an array of rows gives an ordinary array.

    Attributes
    ----------
    read
        ``read(start, stop)`` returns those rows. It must pickle, so that workers can call it.
    """

    shape: tuple[int, int]
    dtype: np.dtype[Any]
    read: Callable[[int, int], Floats]

    @classmethod
    def by_bag(
        cls, offsets: Ints, n_features: int, dtype: Any, load: Callable[[int], Floats]
    ) -> "LazyInstances":
        """Make a matrix from ``load(i)``, which returns the instances of bag i."""
        shape = (int(offsets[-1]), n_features)
        return cls(shape, np.dtype(dtype), _BagLoader(offsets, np.dtype(dtype), load))

    @property
    def nbytes(self) -> int:
        """The size that the whole matrix would have in memory."""
        return self.shape[0] * self.shape[1] * self.dtype.itemsize

    def __len__(self) -> int:
        return self.shape[0]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Floats:
        return np.asarray(self[:], dtype)

    def __getitem__(self, rows: Any) -> Floats:
        if isinstance(rows, tuple):
            picked = self[rows[0]]
            return picked[rows[1:]] if picked.ndim == 1 else picked[:, *rows[1:]]
        if isinstance(rows, slice):
            rows = np.arange(*rows.indices(len(self)))
        rows = np.asarray(rows)
        rows = np.flatnonzero(rows) if rows.dtype == bool else rows.astype(np.int64)
        if rows.size and not -len(self) <= rows.min() <= rows.max() < len(self):
            raise IndexError(f"row out of range for {len(self)} instances")
        return self._gather(rows.ravel() % len(self)).reshape(*rows.shape, self.shape[1])

    def _gather(self, rows: Ints) -> Floats:
        row_bytes = self.shape[1] * self.dtype.itemsize
        require_memory(
            len(rows) * row_bytes,
            f"Holding {len(rows):,} instances at once",
            "use an algorithm that reads block by block, such as emdd or auto",
        )
        if len(rows) and (np.diff(rows) == 1).all():
            return self.read(int(rows[0]), int(rows[-1]) + 1)
        gathered = np.empty((len(rows), self.shape[1]), self.dtype)
        order = np.argsort(rows)
        positions = rows[order] * row_bytes
        breaks = (np.diff(positions) > _GAP_BYTES + row_bytes) | (
            np.diff(positions // _SPAN_BYTES) > 0
        )
        for run in np.split(order, np.flatnonzero(breaks) + 1) if len(rows) else ():
            first, last = int(rows[run[0]]), int(rows[run[-1]])
            gathered[run] = self.read(first, last + 1)[rows[run] - first]
        return gathered


def select_rows(source: LazyInstances, rows: Ints) -> LazyInstances:
    """Return a view of some rows, still unread."""
    shape = (len(rows), source.shape[1])
    return LazyInstances(shape, source.dtype, partial(_read_selected, source, rows))


def map_rows(source: Floats | LazyInstances, function: Callable[[Floats], Floats]) -> LazyInstances:
    """Return a view that applies `function` to rows as they are read."""
    sample = function(source[:1])
    shape = (len(source), sample.shape[1])
    return LazyInstances(shape, sample.dtype, partial(_read_mapped, source, function))


def _read_selected(source: LazyInstances, rows: Ints, start: int, stop: int) -> Floats:
    return source[rows[start:stop]]


def _read_mapped(
    source: Floats | LazyInstances, function: Callable[[Floats], Floats], start: int, stop: int
) -> Floats:
    return function(source[start:stop])


@dataclass
class _BagLoader:
    offsets: Ints
    dtype: np.dtype[Any]
    load: Callable[[int], Floats]
    latest: tuple[int, Floats] | None = None  # consecutive reads often share a large bag

    def __call__(self, start: int, stop: int) -> Floats:
        first, last = np.searchsorted(self.offsets, [start, stop - 1], side="right") - 1
        parts = [
            self._bag(bag)[max(start - self.offsets[bag], 0) : stop - self.offsets[bag]]
            for bag in range(first, last + 1)
        ]
        return np.concatenate(parts, dtype=self.dtype)

    def _bag(self, index: int) -> Floats:
        latest = self.latest
        if latest is None or latest[0] != index:
            latest = self.latest = (index, self.load(index))
        return latest[1]

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"latest": None}
