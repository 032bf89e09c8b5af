import numpy as np
import pytest
from samples import random_bags
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import milkit
from milkit_plugins.composite import ridge
from milkit_plugins.kernels import Linear


def weights_of(model):
    return dict(zip(model.predictors_[0].names, model.predictors_[0].weights, strict=True))


@pytest.mark.parametrize("basis", [512, 10])
def test_ridge_and_its_leave_one_out_predictions_match_refitting(basis, monkeypatch):
    monkeypatch.setattr(ridge, "_BASIS", basis)
    monkeypatch.setattr(ridge, "_PENALTIES", np.array([0.5]))
    data = random_bags(0, [1] * 30, real=True)
    model, left_out = ridge.fit_ridge(Linear(), data, np.random.default_rng(0))
    x, plain = data.instances, Ridge(0.5 * data.instances.var(axis=0).sum())
    np.testing.assert_allclose(left_out, cross_val_predict(plain, x, data.y, cv=LeaveOneOut()))
    np.testing.assert_allclose(model.scores(data), plain.fit(x, data.y).predict(x))


def test_auto_trusts_concepts_where_one_instance_decides():
    train, test = (milkit.generate("planted", seed=seed) for seed in (0, 1))
    model = milkit.create("auto", random_state=0).fit(train)
    assert weights_of(model)["emdd"] + weights_of(model)["concepts"] > 0.9
    assert model.score(test) >= 0.97
    keys = test.bag_columns["key_instance"]
    found = model.instance_scores(test).reshape(len(test), -1).argmax(axis=1)
    assert (found == keys)[keys >= 0].mean() >= 0.95


def test_auto_trusts_summaries_where_the_whole_bag_decides():
    bags = np.random.default_rng(0).standard_normal((200, 20, 2))
    labels = bags[:, :, 0].mean(axis=1)
    model = milkit.create("auto", random_state=0).fit(bags[:100], labels[:100])
    assert model.score(bags[100:], labels[100:]) > 0.9
    assert "Views: summary" in model.findings()[0].notes[0]


def test_auto_learns_an_ordinary_table():
    train, test = (milkit.generate("chessboard", seed=seed, rows=600) for seed in (0, 1))
    assert milkit.create("auto", random_state=0).fit(train).score(test) > 0.9


def test_auto_leaves_out_the_views_that_memory_cannot_hold():
    data = milkit.generate("planted", bags=200, bag_size=2, features=100, relevant=50)
    with milkit.use_memory("1MB"):
        model = milkit.create("auto", search="emdd:initializer=spread:count=4", random_state=0).fit(
            data
        )
    assert list(weights_of(model)) == ["emdd", "concepts"]
    assert model.score(data) > 0.9
