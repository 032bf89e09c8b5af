from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import bag_sizes, seeds
from scipy.special import softmax

from milkit_plugins.e_steps import Argmax, Softmax, TopK


def top(k):
    def weigh(scores):
        weights = np.zeros(len(scores))
        weights[np.argsort(-scores, kind="stable")[:k]] = 1
        return weights / weights.sum()

    return weigh


@pytest.mark.parametrize(
    ("e_step", "plain"),
    [(Argmax(), top(1)), (TopK(3), top(3)), (Softmax(2.0), lambda s: softmax(s / 2))],
)
@given(seeds, bag_sizes | st.just([4, 4, 4]))
def test_weights_match_a_loop_over_bags_and_starts_even_with_ties(e_step, plain, seed, sizes):
    offsets = np.cumsum([0, *sizes])
    scores = np.random.default_rng(seed).integers(-3, 0, (offsets[-1], 4)).astype(float)
    expected = np.vstack([np.apply_along_axis(plain, 0, scores[a:b]) for a, b in pairwise(offsets)])
    weights = e_step(scores, offsets)
    np.testing.assert_allclose(getattr(weights, "toarray", lambda: weights)(), expected)
