"""The laws of an E-step."""

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from milkit.components import EStep
from milkit.testing.laws import Case, Law, require, require_finite, require_same, show
from milkit.testing.strategies import MODERATE, PRECISIONS
from milkit.typing import Floats

Bags = list[Floats]  # the (instances, starts) scores of each bag


def shares_each_label(e_step: EStep, scores_by_bag: Bags) -> None:
    """Its weights are finite, never negative, and sum to 1 over each bag."""
    for bag, weights in enumerate(_weights(e_step, scores_by_bag)):
        require_finite(weights, f"The weights of bag {bag}")
        require((weights >= 0).all(), f"Bag {bag} has a negative weight: {show(weights)}")
        sums = weights.sum(axis=0)
        require(np.allclose(sums, 1, 0, 1e-4), f"Bag {bag}'s weights sum to {show(sums)}, not 1.")


def is_repeatable(e_step: EStep, scores_by_bag: Bags) -> None:
    """The same scores give the same weights."""
    first, second = (np.vstack(_weights(e_step, scores_by_bag)) for _ in range(2))
    require_same(first, second, "Two calls gave different weights")


def leaves_the_scores(e_step: EStep, scores_by_bag: Bags) -> None:
    """It leaves the scores as they were."""
    scores = np.vstack(scores_by_bag)
    e_step(scores, np.cumsum([0, *map(len, scores_by_bag)]))
    require_same(scores, np.vstack(scores_by_bag), "The scores, after and before")


def _weights(e_step: EStep, bags: Bags) -> Bags:
    offsets = np.cumsum([0, *map(len, bags)])
    weights = e_step.checked(np.vstack(bags), offsets)
    return np.split(weights.toarray() if hasattr(weights, "toarray") else weights, offsets[1:-1])


@st.composite
def _scores(draw: st.DrawFn) -> Bags:
    # Scores are often log-affinities, so far below 0 that their exponentials vanish.
    elements = MODERATE | MODERATE.map(lambda score: score - 1000)
    shapes = st.tuples(st.integers(1, 5), st.just(draw(st.integers(1, 3))))
    return draw(
        st.lists(arrays(draw(PRECISIONS), shapes, elements=elements), min_size=1, max_size=4)
    )


def _examples(e_step: EStep) -> list[Case]:
    return [{"scores_by_bag": _scores()}]


LAWS = [Law(test, _examples) for test in (shares_each_label, is_repeatable, leaves_the_scores)]
