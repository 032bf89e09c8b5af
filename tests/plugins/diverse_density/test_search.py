import numpy as np
import pytest
from hypothesis import given
from samples import bag_sizes, random_bags, seeds
from sklearn.metrics import roc_auc_score

import milkit
from milkit import registry
from milkit_plugins.diverse_density.starts import Starts

PLANTED, UNSEEN = (milkit.generate("planted", seed=seed) for seed in (0, 1))


def fitted(algorithm="emdd", data=PLANTED, **params):
    return milkit.create(algorithm, random_state=0, **params).fit(data)


@pytest.mark.parametrize("likelihood", ["linear", "gaussian"])
@given(seeds, bag_sizes)
def test_nldd_never_rises_under_the_strict_rule(likelihood, seed, sizes):
    model = fitted(data=random_bags(seed, sizes), stop="strict", likelihood=likelihood)
    assert not (np.diff(model.predictors_[0].history) > 0).any()


def test_the_relative_rule_goes_on_only_while_nldd_moves():
    history = fitted(tolerance=0.2, rounds=30).predictors_[0].history
    for past in history:
        past = past[np.isfinite(past)]
        moved = abs(np.diff(past)) > 0.2 * past[:-1]
        assert moved[:-1].all()
        assert not moved[-1]


@given(seeds, bag_sizes)
def test_duplicated_instances_change_no_prediction_under_max_pooling(seed, sizes):
    data = random_bags(seed, sizes)
    model = fitted(data=data)
    doubled = [np.vstack([bag.instances, bag.instances[:2]]) for bag in data]
    np.testing.assert_allclose(model.bag_scores(doubled), model.bag_scores(data), atol=1e-7)


@pytest.mark.parametrize("algorithm", ["emdd", "dd"])
def test_the_planted_concept_its_features_and_its_key_instances_are_found(algorithm):
    model, keys = fitted(algorithm), UNSEEN.bag_columns["key_instance"]
    found = model.instance_scores(UNSEEN).reshape(len(UNSEEN), -1).argmax(axis=1)
    assert (found == keys)[keys >= 0].mean() >= 0.95
    findings = model.findings()[0]
    assert set(np.argsort(-findings.importance)[:5]) == set(range(5))
    truth = np.sign(UNSEEN[1].instances[keys[1], :5]) * 2
    np.testing.assert_allclose(findings.concept[:5], truth, atol=0.5)


@pytest.mark.parametrize("algorithm", ["emdd", "dd"])
def test_real_labels_are_predicted_in_the_users_units(algorithm):
    train, test = (milkit.generate("affinity", seed=s, features=20, relevant=10) for s in (0, 1))
    model = fitted(algorithm, train.with_labels(4 + 5 * train.y))
    assert model.score(test, 4 + 5 * test.y) > 0.8


@pytest.mark.parametrize(
    ("slot", "name"),
    [
        (kind.replace("-", "_"), entry.name)
        for kind in ("initializer", "e-step", "optimizer")
        for entry in registry.entries(kind)
        if entry.distribution == "milkit"
    ],
)
def test_every_component_works_in_every_slot_of_its_kind(slot, name):
    data = milkit.generate("planted", bags=30, bag_size=2, features=4, relevant=4)
    for algorithm in ["emdd"] if slot == "e_step" else ["emdd", "dd"]:
        assert roc_auc_score(data.y, fitted(algorithm, data, **{slot: name}).bag_scores(data)) > 0.9


def test_only_the_default_initializer_caps_its_starts():
    assert len(fitted().predictors_[0].points) == 32
    assert len(fitted(initializer="all", rounds=1).predictors_[0].points) == 500
    assert len(fitted(initializer="bags").predictors_[0].points) == 30


@pytest.mark.parametrize("algorithm", ["emdd", "dd"])
def test_starts_that_miss_the_concept_do_not_outvote_those_that_find_it(algorithm):
    data = random_bags(0, [8] * 40)
    data.instances[data.bag_offsets[1::2]] += 6
    model = fitted(algorithm, data[:20], initializer="all")
    assert 1 < len(model.predictors_[0].voters) < len(model.predictors_[0].points)
    assert model.score(data[20:]) == 1


def test_best_predicts_by_the_start_with_the_least_nldd():
    model = fitted(combine="best")
    learnt = model.predictors_[0]
    log_p = learnt.log_affinities(model.standardized(UNSEEN))[:, learnt.nldd.argmin()]
    np.testing.assert_array_equal(model.predict(UNSEEN), log_p > np.log(0.5))


@pytest.mark.parametrize("algorithm", ["emdd:rounds=2", "dd:optimizer=lbfgs:iterations=3"])
def test_threads_change_nothing_across_blocks_and_batches(algorithm):
    data = milkit.generate("planted", bags=20, bag_size=1000, features=5)
    one, three = (fitted(algorithm, data, initializer="spread:count=70", n_jobs=n) for n in (1, 3))
    np.testing.assert_array_equal(one.predictors_[0].points, three.predictors_[0].points)
    np.testing.assert_array_equal(one.bag_scores(data), three.bag_scores(data))


def test_starts_that_meet_are_run_once_and_share_the_result():
    everyone = np.ones(3, bool)
    starts = Starts(np.zeros((3, 2)), np.full(3, 9.0))
    starts.advance(np.array([[1.0, 1], [5, 5], [1, 1]]), np.array([2.0, 3, 2]), everyone, everyone)
    assert starts.running.tolist() == [0, 1]
    starts.advance(np.array([[2.0, 2], [6, 6]]), np.array([1.0, 2]), everyone[:2], everyone[:2])
    assert starts.concepts.tolist() == [[2, 2], [6, 6], [2, 2]]
    assert starts.history[-1].tolist() == [1, 2, 1]


def test_more_starts_than_memory_holds_are_refused_before_any_work():
    with milkit.use_memory("1MB"), pytest.raises(milkit.MilkitError, match="fewer starts"):
        fitted(data=milkit.generate("planted", bags=400), initializer="all")


@pytest.mark.parametrize(("name", "limit"), [("160.166.1", 0.0035), ("80.166.1", 0.004)])
def test_the_published_affinity_sets_are_learnt(public_data, name, limit):
    train, test = (
        milkit.read(public_data / f"affinity/LJ-{name}.{s}.csv") for s in ("train", "test")
    )
    assert np.mean((fitted(data=train).predict(test) - test.y) ** 2) <= limit
