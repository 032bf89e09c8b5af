import numpy as np
import pytest
from sklearn.base import clone, is_regressor
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score

import milkit
from milkit import MilkitError

DATA = milkit.generate("planted", bags=30, bag_size=3, features=5)
BAGS = [bag.instances for bag in DATA]
WORDS = np.where(DATA.y, "active", "inactive")


def emdd(**params):
    return milkit.create("emdd", **{"random_state": 0, "initializer": "spread:count=6"} | params)


@pytest.mark.parametrize("X", [DATA, BAGS], ids=["dataset", "list"])
def test_scikit_learn_can_search_a_nested_parameter_and_cross_validate(X):
    model = emdd(e_step="softmax")
    search = GridSearchCV(model, {"e_step__temperature": [100.0, 0.01]}, cv=3).fit(X, DATA.y)
    assert search.best_estimator_.e_step.temperature == 0.01
    assert model.e_step == "softmax"
    assert cross_val_score(emdd(), X, DATA.y, cv=3).mean() > 0.9


def test_scikit_learn_can_use_a_datasets_own_labels():
    assert cross_val_score(emdd(), DATA, cv=3).mean() > 0.9


def test_scikit_learns_auc_is_right_when_the_positive_class_sorts_first():
    model = emdd().fit(DATA, WORDS)
    assert (model.positive_, model.classes_.tolist()) == ("active", ["active", "inactive"])
    assert ((model.bag_scores(DATA) > 0) == (model.predict(DATA) == "active")).all()
    assert cross_val_score(emdd(), DATA, WORDS, cv=3, scoring="roc_auc").mean() > 0.9


def test_real_labels_make_a_regressor():
    labels = 3.5 + DATA.y + np.linspace(0, 0.01, len(DATA))
    assert is_regressor(emdd().fit(DATA, labels))
    assert cross_val_score(emdd(), BAGS, labels, cv=3, scoring="r2").mean() > 0.7


def test_a_clone_is_unfitted_and_learns_the_same():
    model = emdd(e_step=milkit.EStep.resolve("top-k:k=2")).fit(DATA)
    twin = clone(model)
    with pytest.raises(NotFittedError):
        twin.predict(DATA)
    np.testing.assert_array_equal(twin.fit(DATA).bag_scores(DATA), model.bag_scores(DATA))


def test_several_classes_are_learnt_one_against_the_rest():
    others = milkit.generate("planted", seed=1, concept_seed=2, bags=30, bag_size=3, features=5)
    bags = BAGS[1::2] + [bag.instances for bag in others][1::2] + [-bag for bag in BAGS[1::2]]
    labels = np.repeat(["a", "b", "c"], 15)
    model = emdd().fit(bags, labels)
    assert model.decision_function(bags).shape == (45, 3)
    assert model.score(bags, labels) > 0.9


def test_findings_are_in_the_users_units_and_columns():
    plain = emdd().fit(DATA).findings()[0]
    wide = emdd().fit([np.c_[np.ones(3), 1000.0 * b + 50] for b in BAGS], DATA.y).findings()[0]
    np.testing.assert_allclose(wide.concept[1:], 1000 * plain.concept + 50, rtol=0.02)
    assert (wide.importance[0], wide.tolerance[0]) == (0, np.inf)


@pytest.mark.parametrize("algorithm", ["emdd", "dd", "auto", "em", "regec:kernel=summary"])
def test_data_left_on_disk_gives_the_same_model(algorithm, tmp_path, monkeypatch):
    monkeypatch.setattr("milkit.data.dataset._BLOCK_VALUES", 100)
    DATA.save(tmp_path / "data.h5")
    with milkit.use_memory("5KB"):
        stored = milkit.read(tmp_path / "data.h5")
    assert isinstance(stored.instances, milkit.LazyInstances)
    rows = np.arange(3, 25)
    one, other = (milkit.create(algorithm, random_state=0).fit(d[rows]) for d in (DATA, stored))
    np.testing.assert_array_equal(one.bag_scores(DATA), other.bag_scores(stored))


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda: milkit.create("emd"), "Did you mean 'emdd'"),
        (lambda: emdd(round=3), "Did you mean 'rounds'"),
        (lambda: emdd(e_step="argmx").fit(DATA), "Did you mean 'argmax'"),
        (lambda: emdd(rounds=0).fit(DATA), "'rounds' of the algorithm 'emdd' must be a whole"),
        (lambda: emdd(e_step=milkit.Kernel.resolve("linear")).fit(DATA), "must be EStep"),
        (lambda: emdd().fit(BAGS), "no labels"),
        (lambda: emdd().fit(BAGS, np.ones(30)), "only one class"),
        (lambda: emdd().fit([*BAGS[1:], BAGS[0] * np.nan], DATA.y), "Bag '29', row 1, column 1"),
        (lambda: emdd().fit(DATA).predict(np.eye(3)), "takes 5 features and the data has 3"),
        (lambda: emdd().fit(DATA).partial_fit(DATA), "cannot learn from new data alone"),
        (lambda: milkit.create("misvm").fit(DATA, np.linspace(0, 1, 30)), "cannot do regression"),
    ],
)
def test_a_mistake_gets_one_clear_message(act, message):
    with pytest.raises(MilkitError, match=message):
        act()
