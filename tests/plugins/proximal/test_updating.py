import numpy as np
import pytest
from sklearn.datasets import make_moons

import milkit
from milkit_plugins.incremental.past import Past
from milkit_plugins.kernels import Linear
from milkit_plugins.proximal.basis import expand
from milkit_plugins.proximal.eigenproblems import class_moments

X, Y = make_moons(1400, noise=0.25, random_state=0)


class FirstRows(milkit.Initializer):
    def __call__(self, data, rng):
        return np.flatnonzero(data.y == 1)[:6]


def create(name="regec", **params):
    return milkit.create(name, random_state=0, **params)


@pytest.mark.parametrize(
    "params",
    [
        {"kernel": "gaussian:gamma=2"},
        {"kernel": "gaussian:gamma=2", "initializer": FirstRows()},
        {"kernel": "linear"},
        {"kernel": "linear", "rule": "surfaces"},
    ],
    ids=["full basis", "landmarks", "linear", "planes"],
)
def test_an_update_equals_a_refit_with_the_same_scaling_and_basis(params):
    updated = create(standardize=False, **params).fit(X[:60], Y[:60])
    updated.partial_fit(X[60:100], Y[60:100]).partial_fit(X[100:101], Y[100:101])
    refit = create(standardize=False, **params).fit(X[:101], Y[:101])
    np.testing.assert_allclose(updated.bag_scores(X), refit.bag_scores(X), atol=2e-3)


@pytest.mark.parametrize("name", ["regec", "iregec"])
def test_ten_saved_batches_end_near_one_fit(name, tmp_path):
    path, (first, *rest) = tmp_path / "model.h5", np.split(np.arange(400), 10)
    milkit.save_model(create(name).fit(X[first], Y[first]), path)
    for batch in rest:
        milkit.save_model(milkit.load_model(path).partial_fit(X[batch], Y[batch]), path)
    at_once = create(name).fit(X[:400], Y[:400]).score(X[400:], Y[400:])
    assert milkit.load_model(path).score(X[400:], Y[400:]) > at_once - 0.02


def test_a_full_basis_is_reduced_once_updates_make_it_too_large():
    board = milkit.generate("chessboard", rows=2100)
    model = create().fit(board[:50]).partial_fit(board[50:])
    assert "180 of 2,100" in model.findings()[0].notes[0]


@pytest.mark.parametrize(
    ("name", "params"), [("iregec", {}), ("iregec", {"fit_on": "subset"}), ("itrace", {})]
)
def test_a_subset_grows_from_the_new_batch(name, params):
    data = milkit.Dataset(X, labels=Y, bag_ids=[f"row{i}" for i in range(len(X))])
    model = create(name, initializer="kmeans:count=1", **params).fit(data[:10])
    before = model.findings()[0].kept
    after = model.partial_fit(data[10:200]).findings()[0]
    assert after.kept[: len(before)] == before
    assert len(after.kept) > len(before)
    np.testing.assert_allclose(after.kept_instances, X[[int(name[3:]) for name in after.kept]])


@pytest.mark.parametrize("name", ["regec", "iregec"])
def test_bags_can_be_updated(name):
    musk = milkit.read("example:musk1")
    model = create(name).fit(musk[::4])
    assert model.score(musk[1::4]) < model.partial_fit(musk[1::4]).score(musk[1::4])


def test_stand_ins_have_the_moments_of_the_rows_that_were_dropped():
    # Three rows span the linear kernel's space, so the projection is exact for any other basis.
    old, new = milkit.Dataset(X[:3]), milkit.Dataset(X[50:55])
    phi = expand(X[:40] @ X[:3].T)
    past = Past.of(Linear().anchor(old), class_moments(phi, Y[:40]), phi[:3, 1:], Y[:3])
    expected = class_moments(expand(X[3:40] @ X[50:55].T), Y[3:40])
    np.testing.assert_allclose(past.moments(new), expected, atol=1e-6)
