"""The laws of a selector."""

from dataclasses import dataclass

import numpy as np
from hypothesis import strategies as st

from milkit.components import Outcome, Selector
from milkit.data.dataset import Dataset
from milkit.testing.laws import Case, Law, require, require_same, require_untouched, show
from milkit.testing.strategies import training_sets
from milkit.typing import Ints


@dataclass
class _NearestCentre:
    """A learner of each class's mean, which cannot learn from more than `limit` bags."""

    data: Dataset
    limit: int

    def __call__(self, subset: Ints) -> Outcome | None:
        subset, labels = np.asarray(subset), self.data.y.astype(int)
        require(
            np.isin(subset, np.arange(len(labels))).all(),
            f"It asked to learn from {show(subset)}, but the bags are 0 to {len(labels) - 1}.",
        )
        if len(subset) > self.limit or len(set(labels[subset.astype(int)])) < 2:
            return None
        means = np.array([bag.instances.mean(axis=0) for bag in self.data])
        centres = np.array([means[subset[labels[subset] == c]].mean(axis=0) for c in (0, 1)])
        distances = np.linalg.norm(means[:, None] - centres, axis=2)
        return Outcome(distances.argmin(axis=1) == labels, distances[range(len(labels)), labels])


def gives_bags(selector: Selector, data: Dataset, learner_gives_none_above: int) -> None:
    """It returns distinct bags of the data, even if the learner cannot learn from some subsets."""
    chosen = _select(selector, data, learner_gives_none_above)
    require(len(set(chosen)) == len(chosen), f"A bag is repeated: {show(chosen)}")


def is_repeatable(selector: Selector, data: Dataset, learner_gives_none_above: int) -> None:
    """It leaves the data as it was, and the same data gives the same bags."""
    require_untouched(lambda given: _select(selector, given, learner_gives_none_above), data)
    first, second = (_select(selector, data, learner_gives_none_above) for _ in range(2))
    require_same(first, second, "Two calls chose different bags")


def _select(selector: Selector, data: Dataset, limit: int) -> Ints:
    one_of_each = np.array([data.y.argmin(), data.y.argmax()])
    return selector.checked(_NearestCentre(data, limit), data, one_of_each)


def _examples(selector: Selector) -> list[Case]:
    return [
        {
            "data": training_sets(task="classification", max_bag_size=2, max_bags=12),
            "learner_gives_none_above": st.sampled_from([100, 3, 2]),
        }
    ]


LAWS = [Law(test, _examples) for test in (gives_bags, is_repeatable)]
