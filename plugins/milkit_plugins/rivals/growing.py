"""Growing a small axis-parallel box that holds an instance of every bag.

A box's size is the sum of its sides.
"""

import numpy as np

from milkit.typing import Floats, Ints

# A step takes one bag, and one more for every so many taken, to keep thousands of bags quick.
_BAGS_PER_STRIDE = 50
_OTHER_SEEDS = 10


def grow(instances: Floats, offsets: Ints) -> tuple[Floats, Floats]:
    """Return the lower and upper corners of the smallest box grown from any of the seeds."""
    boxes = (_grow_from(seed, instances, offsets) for seed in _seeds(instances, offsets))
    return min(boxes, key=lambda box: float((box[1] - box[0]).sum()))


def _grow_from(seed: int, instances: Floats, offsets: Ints) -> tuple[Floats, Floats]:
    bag_of = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    chosen = np.array([seed])
    while len(waiting := np.flatnonzero(~np.isin(bag_of, bag_of[chosen]))):
        held = instances[chosen]
        growth = _growth(instances[waiting], held.min(axis=0), held.max(axis=0))
        cheapest = waiting[np.argsort(growth, kind="stable")]
        firsts = np.sort(np.unique(bag_of[cheapest], return_index=True)[1])
        chosen = np.r_[chosen, cheapest[firsts[: 1 + len(chosen) // _BAGS_PER_STRIDE]]]
        _backfit(instances, offsets, bag_of, chosen)
    return instances[chosen].min(axis=0), instances[chosen].max(axis=0)


def _seeds(instances: Floats, offsets: Ints) -> list[int]:
    """Return the instance nearest the middle of the range that every bag reaches, and others.

    The others are the most central of the smallest bag, one of whose instances must be a key.
    """
    low = np.maximum.reduceat(instances, offsets[:-1]).min(axis=0)
    high = np.minimum.reduceat(instances, offsets[:-1]).max(axis=0)
    distances = np.square(instances - (low + high) / 2).sum(axis=1)
    first, last = offsets[np.diff(offsets).argmin() :][:2]
    others = first + np.argsort(distances[first:last], kind="stable")[:_OTHER_SEEDS]
    return list(dict.fromkeys([int(distances.argmin()), *others.tolist()]))


def _growth(instances: Floats, low: Floats, high: Floats) -> Floats:
    """Return how much a box must grow to hold each instance."""
    return np.asarray(abs(instances - np.clip(instances, low, high)).sum(axis=1))


def _backfit(instances: Floats, offsets: Ints, bag_of: Ints, chosen: Ints) -> None:
    """Swap chosen instances for others of their bags, in place, until no swap shrinks the box."""
    while True:
        swapped = False
        held = instances[chosen]
        # Only an instance on a face of the box can shrink it by leaving.
        for place in np.union1d(held.argmin(axis=0), held.argmax(axis=0)):
            first, last = offsets[bag_of[chosen[place]] :][:2]
            if last - first == 1:
                continue
            held[place] = held[place - 1]
            growth = _growth(instances[first:last], held.min(axis=0), held.max(axis=0))
            if growth.min() < growth[chosen[place] - first] * (1 - 1e-9):
                chosen[place], swapped = first + growth.argmin(), True
            held[place] = instances[chosen[place]]
        if not swapped:
            return
