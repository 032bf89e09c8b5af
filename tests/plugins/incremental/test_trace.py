import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import milkit
from milkit_plugins.incremental.barycentres import find_barycentres


@given(seed=st.integers(0, 2**16))
def test_barycentres_are_the_means_of_their_rows_and_leave_no_error(seed):
    rng = np.random.default_rng(seed)
    points, positive = rng.normal(size=(30, 2)), rng.permutation(30) < 12
    sides = find_barycentres(points, positive)
    nearest = [cdist(points, centres).min(axis=1) for centres in sides]
    np.testing.assert_array_equal(nearest[0] < nearest[1], positive)
    for centres, members in zip(sides, (points[positive], points[~positive]), strict=True):
        owners = cdist(members, centres).argmin(axis=1)
        means = [members[owners == centre].mean(axis=0) for centre in range(len(centres))]
        np.testing.assert_allclose(centres, means)


def test_separate_classes_need_one_barycentre_each():
    model = milkit.create("trace").fit([[0], [1], [10], [11]], [0, 0, 1, 1])
    assert model.findings()[0].notes == ["2 barycentres."]


def test_identical_rows_of_both_classes_go_to_the_majority():
    points = np.repeat([[0.1], [0.7]], 4, axis=0)
    model = milkit.create("trace").fit(points, [1, 1, 1, 0, 0, 0, 0, 1])
    assert model.predict([[0.1], [0.7]]).tolist() == [1, 0]


def test_too_many_rows_are_refused_with_what_would_work():
    with pytest.raises(milkit.MilkitError, match="Use itrace"):
        milkit.create("trace").fit(milkit.generate("chessboard", rows=5001))
