"""Runs a selector for a learner, on a bounded number of bags, and records the subset's growth."""

from collections.abc import Callable

import numpy as np

import milkit
from milkit import Dataset, Learner, Outcome, Selector
from milkit.typing import Floats, Ints

_JUDGED_ROWS = 50_000
_JUDGED_BAGS = 2000
_JUDGED_VALUES = 2**24


def select(
    selector: Selector | str,
    make_learner: Callable[[Dataset], Learner],
    data: Dataset,
    first: Ints,
    rng: np.random.Generator,
) -> tuple[Ints, Floats]:
    """Return the bags that the selector keeps, and the (size, accuracy) of each step to them."""
    judged = _judged(data, first, rng)
    sample = data[judged]
    if sample.is_table:  # read once, rather than once a candidate
        sample = Dataset(sample.instances[:], labels=sample.y, task=sample.task)
    learner = make_learner(sample)
    accuracies: dict[bytes, float] = {}

    with milkit.progress("Selecting") as advance:

        def recorded(subset: Ints) -> Outcome | None:
            subset = np.array(subset, np.int64)  # a copy, since the learner remembers it
            if (outcome := learner(subset)) is not None:
                accuracies[subset.tobytes()] = np.count_nonzero(outcome.correct) / len(sample)
            advance(1)
            return outcome

        kept = Selector.resolve(selector).checked(recorded, sample, np.searchsorted(judged, first))
    steps = [(size, accuracies.get(kept[:size].tobytes())) for size in range(1, len(kept) + 1)]
    growth = np.array([step for step in steps if step[1] is not None], np.float64).reshape(-1, 2)
    return judged[kept], growth


def _judged(data: Dataset, first: Ints, rng: np.random.Generator) -> Ints:
    """Return the bags that candidates are drawn from and judged on: all, or a large sample."""
    rows = min(_JUDGED_ROWS, _JUDGED_VALUES // data.n_features) if data.is_table else 0
    limit = max(rows, _JUDGED_BAGS)
    if len(data) <= limit:
        return np.arange(len(data))
    return np.union1d(first, rng.choice(len(data), limit, replace=False))
