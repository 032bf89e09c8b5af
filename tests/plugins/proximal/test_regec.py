import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs, make_moons
from sklearn.model_selection import GridSearchCV

import milkit
from milkit_plugins.kernels import Gaussian

X, Y = make_moons(600, noise=0.2, random_state=0)
KERNEL_METHODS = ["regec", "gepsvm", "iregec", "svm", "lssvm"]
each_variant = pytest.mark.parametrize(
    "variant",
    [
        {"rule": rule, "kernel": kernel}
        for rule in ("spectral", "surfaces")
        for kernel in ("gaussian", "linear")
    ],
    ids=str,
)


def create(name="regec", **params):
    return milkit.create(name, random_state=0, **params)


def test_the_spectral_rule_is_the_vote_of_the_equivalent_kernel():
    x, y = X[:40], Y[:40]
    phi = np.c_[np.ones(40), np.exp(-4 * cdist(x, x, "sqeuclidean"))]
    inverse = np.linalg.inv(phi.T @ phi + 0.5 * np.pad(phi[:, 1:], (1, 0)))
    similarity = phi @ inverse @ phi.T
    model = create(kernel="gaussian:gamma=4", delta=0.5, standardize=False).fit(x, y)
    expected = similarity**2 @ (2 * y - 1) / similarity.diagonal()
    np.testing.assert_allclose(model.decision_function(x), expected, atol=1e-3)


@pytest.mark.parametrize("name", ["regec", "gepsvm"])
def test_two_planes_separate_crossing_lines(name):
    t, y = np.linspace(-1, 1, 40), np.arange(40) % 2
    points = np.c_[t, t * (2 * y - 1)]
    assert create(name, kernel="linear", rule="surfaces").fit(points, y).score(points, y) == 1


@each_variant
@pytest.mark.parametrize("name", ["regec", "gepsvm", "iregec"])
@settings(max_examples=5)
@given(seed=st.integers(0, 2**16))
def test_swapping_classes_swaps_predictions(name, variant, seed):
    rng = np.random.default_rng(seed)
    points, y = rng.normal(size=(50, 3)), rng.permutation(30) % 2
    scores = [
        create(name, **variant).fit(points[:30], labels).decision_function(points[30:])
        for labels in (y, 1 - y)
    ]
    np.testing.assert_allclose(scores[0], -scores[1], atol=1e-4)


@each_variant
@pytest.mark.parametrize("name", ["regec", "gepsvm", "iregec"])
@pytest.mark.parametrize("flaw", ["duplicate rows", "repeated columns", "wide"])
def test_rank_deficient_data_gives_a_model_that_learns(name, variant, flaw):
    y = np.arange(20) % 2
    points = (
        np.random.default_rng(0).normal(size=(20, 60 if flaw == "wide" else 2)) + 5 * y[:, None]
    )
    if flaw == "duplicate rows":
        points, y = np.tile(points, (3, 1)), np.tile(y, 3)
    elif flaw == "repeated columns":
        points = np.c_[points, points, np.ones(20)]
    model = create(name, **variant).fit(points, y)
    assert np.isfinite(model.decision_function(points)).all()
    assert model.score(points, y) >= 0.75


@each_variant
@pytest.mark.parametrize("name", ["regec", "gepsvm", "iregec"])
def test_constant_data_gives_finite_scores(name, variant):
    model = create(name, **variant).fit(np.ones((6, 2)), [0, 0, 0, 0, 1, 1])
    assert np.isfinite(model.decision_function(np.ones((1, 2)))).all()


@pytest.mark.parametrize("name", [*KERNEL_METHODS, "trace", "itrace"])
def test_several_classes_are_learnt_and_saved(name, tmp_path):
    points, y = make_blobs(90, centers=[[0, 0], [6, 0], [0, 6]], random_state=0)
    model = create(name).fit(points[:60], y[:60])
    milkit.save_model(model, tmp_path / "model.h5")
    loaded = milkit.load_model(tmp_path / "model.h5")
    np.testing.assert_array_equal(loaded.bag_scores(points), model.bag_scores(points))
    assert loaded.score(points[60:], y[60:]) > 0.9


@pytest.mark.parametrize("name", KERNEL_METHODS)
def test_bags_need_no_option(name):
    musk = milkit.read("example:musk1")
    model = create(name).fit(musk[::2])
    assert model.score(musk[1::2]) > 0.75
    assert model.instance_scores(musk).shape == (musk.n_instances,)


@pytest.mark.parametrize("name", ["regec", "lssvm"])
def test_tall_data_gets_a_reduced_basis_and_says_so(name):
    board = milkit.generate("chessboard", rows=11_000)
    one, two = (create(name, kernel__gamma=4, n_jobs=n).fit(board[:10_000]) for n in (1, 2))
    assert "reduced to landmarks, 180 of 10,000" in one.findings()[0].notes[0]
    assert one.score(board[10_000:]) > 0.95
    np.testing.assert_array_equal(one.bag_scores(board[:50]), two.bag_scores(board[:50]))


@pytest.mark.parametrize("name", ["regec", "iregec", "itrace", "lssvm"])
@pytest.mark.parametrize("initializer", ["bags", "spread", "all", "top-label", "random", "kmeans"])
def test_every_initializer_fits_the_slot(name, initializer):
    assert create(name, initializer=initializer).fit(X[:60], Y[:60]).score(X, Y) > 0.7


@pytest.mark.parametrize(
    ("name", "params"),
    [("regec", {}), ("svm", {}), ("iregec", {"initializer": "all"}), ("trace", {})],
)
def test_what_cannot_fit_in_memory_is_refused(name, params):
    with milkit.use_memory("1MB"), pytest.raises(milkit.MilkitError, match="memory budget"):
        create(name, **params).fit(X, Y)


def test_a_delta_that_would_swap_the_classes_is_refused():
    with pytest.raises(milkit.MilkitError, match="delta below 1"):
        create(kernel="linear", rule="surfaces", delta=2).fit(X, Y)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("name", KERNEL_METHODS)
def test_a_kernel_that_overflows_is_named(name):
    with pytest.raises(milkit.MilkitError, match="polynomial"):
        create(name, kernel="polynomial:degree=900").fit(X[:40], Y[:40])


def test_a_grid_search_reaches_the_default_kernel():
    search = GridSearchCV(create(), {"kernel__gamma": [1e-4, 2.0]}, cv=2).fit(X[:100], Y[:100])
    assert search.best_estimator_.kernel == Gaussian(gamma=2.0)


@pytest.mark.parametrize("name", KERNEL_METHODS)
def test_features_are_chosen_by_golubs_ratio(name):
    rng, y = np.random.default_rng(0), np.arange(40) % 2
    points = rng.normal(size=(40, 300))
    points[:, 0] = 7  # dropped before the algorithm sees it, which must not shift the rest
    points[:, [50, 200]] += np.outer(y, [3, -5])
    a, b = points[y == 1, 1:], points[y == 0, 1:]
    ranking = 1 + np.argsort(-abs(a.mean(0) - b.mean(0)) / (a.std(0) + b.std(0)))
    model = create(name, features=4).fit(points, y)
    assert model.findings()[0].features.tolist() == ranking[:4].tolist()
    assert model.score(points, y) > 0.95


def test_choosing_features_inside_folds_finds_nothing_in_noise():
    noise = milkit.Dataset(np.random.default_rng(0).normal(size=(60, 2000)), labels=[0, 1] * 30)
    assert milkit.evaluate(create(features=20), noise, folds=5).metrics["accuracy"]["mean"] < 0.7


def test_the_papers_setting_matches_the_slide_on_banana(public_data):
    table = np.loadtxt(public_data / "tables" / "banana.csv", delimiter=",", skiprows=1)
    x, y = np.hsplit(np.random.default_rng(0).permutation(table), [2])
    model = create(rule="surfaces", kernel__gamma=5, delta=1e-5).fit(x[:400], y[:400, 0])
    assert model.score(x[400:], y[400:, 0]) == pytest.approx(0.8444, abs=0.04)
