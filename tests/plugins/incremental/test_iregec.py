import numpy as np
import pytest
from sklearn.datasets import make_moons

import milkit
from milkit_plugins.incremental import selection

X, Y = make_moons(2600, noise=0.3, random_state=0)
DATA = milkit.Dataset(X, labels=Y)
SETTINGS = [
    {"rule": rule, "fit_on": fit_on}
    for rule in ("spectral", "surfaces")
    for fit_on in ("all", "subset")
]


class Given(milkit.Selector):
    """Asks about some subsets, notes the outcomes, and keeps the last."""

    def __init__(self, subsets):
        self.subsets, self.outcomes = subsets, []

    def __call__(self, learner, data, first):
        self.outcomes = [learner(np.array(subset)) for subset in self.subsets]
        return np.array(self.subsets[-1])


def create(name="iregec", **params):
    return milkit.create(name, random_state=0, **params)


@pytest.mark.parametrize("rows", [100, 2600], ids=["whole matrix", "a column at a time"])
@pytest.mark.parametrize("setting", SETTINGS, ids=str)
def test_a_trial_gives_the_outcome_of_a_refit_whatever_was_asked_before(setting, rows):
    first = list(range(8))
    asked = Given([first, [*first, 20], [*first, 30], [*first, 30, 40, 41], first[:6], first[::-1]])
    create(selector=asked, **setting).fit(DATA[:rows])
    for subset, outcome in zip(asked.subsets, asked.outcomes, strict=True):
        refit = create(selector=Given([subset]), **setting).fit(DATA[:rows])
        margins = refit.bag_scores(DATA[:rows]) * (2 * Y[:rows] - 1)
        np.testing.assert_array_equal(outcome.correct, margins > 0)
        if setting["rule"] == "spectral":
            np.testing.assert_allclose(outcome.distance, -margins, atol=1e-6)


@pytest.mark.parametrize(("name", "setting"), [*(("iregec", s) for s in SETTINGS), ("itrace", {})])
def test_growth_rises_to_the_training_accuracy_of_a_small_model(name, setting):
    board = milkit.generate("chessboard", rows=200, squares=3)
    model = create(name, initializer="kmeans:count=2", **setting).fit(board)
    found = model.findings()[0]
    assert len(found.growth) > 1
    assert (np.diff(found.growth, axis=0) > 0).all()
    assert found.growth[-1].tolist() == [len(found.kept), pytest.approx(model.score(board))]
    assert len(found.kept) < 50
    np.testing.assert_allclose(found.kept_instances, board.instances[list(map(int, found.kept))])


@pytest.mark.parametrize("name", ["regec", "trace"])
def test_without_selection_the_plain_learner_is_left(name):
    composed = create(f"i{name}", selector="none").fit(DATA[:80])
    plain = create(name).fit(DATA[:80])
    np.testing.assert_allclose(composed.bag_scores(DATA), plain.bag_scores(DATA), atol=1e-9)


def test_large_data_is_judged_on_a_sample_and_fitted_on_all(monkeypatch):
    monkeypatch.setattr(selection, "_JUDGED_ROWS", 300)
    monkeypatch.setattr(selection, "_JUDGED_BAGS", 300)
    model = create().fit(DATA)
    found = model.findings()[0]
    np.testing.assert_allclose(found.kept_instances, X[list(map(int, found.kept))])
    assert model.predictors_[0].moments[:, 0, 0].sum() == len(DATA)
    assert model.score(DATA) > 0.85
