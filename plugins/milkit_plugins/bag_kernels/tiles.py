"""All pairs of instances of two Datasets, a tile at a time, reduced to pairs of bags."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import milkit
from milkit.typing import Floats, Ints

_TILE = 512  # a square of this side stays in the core's own cache

Pairwise = Callable[[Floats, Floats], Floats]


class Tile(NamedTuple):
    """A run of instances, which may begin or end inside a bag."""

    instances: Floats
    bags: slice
    firsts: Ints  # where each of the bags begins, within the tile


def tiles(data: milkit.Dataset) -> list[Tile]:
    """Cut a Dataset's instances into tiles, in float64."""
    milkit.require_memory(
        8 * data.n_instances * data.n_features,
        f"Comparing all pairs of {data.n_instances:,} instances",
        "use the summary kernel or the algorithm auto, which scale",
    )
    instances, found = np.asarray(data.instances, np.float64), []
    for start in range(0, len(instances), _TILE):
        rows = instances[start : start + _TILE]
        first, last = data.bags_of(np.array([start, start + len(rows) - 1]))
        firsts = np.maximum(data.bag_offsets[first : last + 1] - start, 0)
        found.append(Tile(rows, slice(first, last + 1), firsts))
    return found


def reduce_pairs(
    a: milkit.Dataset, b: milkit.Dataset, pairwise: Pairwise, inner: np.ufunc, outer: np.ufunc
) -> Floats:
    """Reduce `pairwise` by `inner` over each bag of `b`, then by `outer` over each bag of `a`."""
    milkit.require_memory(8 * (len(a) + 2 * _TILE) * len(b), "Comparing all pairs of bags")
    rows, columns = tiles(a), tiles(b)

    def strip(row: Tile) -> Floats:
        by_bag = np.full((len(row.instances), len(b)), _NEUTRAL[inner])
        for column in columns:
            pairs = pairwise(row.instances, column.instances)
            so_far = by_bag[:, column.bags]
            inner(so_far, inner.reduceat(pairs, column.firsts, axis=1), out=so_far)
        return np.asarray(outer.reduceat(by_bag, row.firsts, axis=0))

    result = np.full((len(a), len(b)), _NEUTRAL[outer])
    for row, part in zip(rows, milkit.map_threads(strip, rows), strict=True):
        outer(result[row.bags], part, out=result[row.bags])
    return result


def sums_within(data: milkit.Dataset, pairwise: Pairwise) -> Floats:
    """Sum `pairwise` over the pairs of instances inside each bag."""
    sums, parts = np.zeros(len(data)), tiles(data)
    for index, row in enumerate(parts):
        for column in parts[index:]:
            if column.bags.start >= row.bags.stop:
                break
            pairs = pairwise(row.instances, column.instances)
            by_bag = np.add.reduceat(np.add.reduceat(pairs, column.firsts, axis=1), row.firsts)
            if column is row:
                sums[row.bags] += by_bag.diagonal()
            else:  # only the bag that runs on from one tile into the other is in both
                sums[column.bags.start] += 2 * by_bag[-1, 0]
    return sums


_NEUTRAL: dict[np.ufunc, float] = {np.add: 0.0, np.minimum: np.inf, np.maximum: -np.inf}
