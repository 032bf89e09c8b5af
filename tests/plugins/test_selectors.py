import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import milkit
from milkit_plugins.selectors import Block, Incremental, KeepAll

DATA = milkit.Dataset(np.zeros((30, 1)))
FIRST = np.array([3, 7])


def erratic(seed, asked):
    """A learner with arbitrary outcomes, which now and then cannot learn at all."""

    def learner(subset):
        asked.append(subset.tolist())
        rng = np.random.default_rng([seed, *subset])
        if len(subset) > len(FIRST) and rng.random() < 0.1:
            return None
        return milkit.Outcome(rng.random(30) < 0.3 + len(subset) / 50, rng.random(30))

    return learner


@pytest.mark.parametrize("selector", [Incremental(patience=None), Block(size=3)])
@given(seed=st.integers(0, 2**16))
def test_a_selector_ends_with_a_subset_whose_every_step_raised_accuracy(selector, seed):
    asked = []
    kept = selector(erratic(seed, asked), DATA, FIRST).tolist()
    assert kept[:2] == FIRST.tolist()
    assert len(set(kept)) == len(kept)
    assert set(kept) <= set(range(30))
    assert len(asked) <= 29  # no bag is tried twice
    steps = [subset for subset in asked if subset == kept[: len(subset)]]
    assert steps[-1] == kept
    assert (np.diff([erratic(seed, [])(np.array(s)).correct.sum() for s in steps]) > 0).all()


@pytest.mark.parametrize(
    ("selector", "tried"),
    [
        (Incremental(), [[9], [8], [6], [5]]),
        (Incremental(patience=2), [[9], [8]]),
        (Block(size=3), [[9, 8, 6], [5]]),
    ],
)
def test_misclassified_bags_are_tried_farthest_first(selector, tried):
    asked, rows = [], np.arange(30)

    def stubborn(subset):
        asked.append(subset[2:].tolist())
        return milkit.Outcome((rows < 5) | (rows > 9), rows.astype(float))

    assert selector(stubborn, DATA, FIRST).tolist() == FIRST.tolist()
    assert asked[1:] == tried


def test_none_keeps_every_bag():
    assert KeepAll()(None, DATA, FIRST).tolist() == list(range(30))
