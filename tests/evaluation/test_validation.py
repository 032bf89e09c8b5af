from dataclasses import dataclass

import numpy as np
import pytest
from bag_means import BagMeans

import milkit
from milkit.evaluation.folds import make_folds
from milkit.evaluation.validation import run_fold


@pytest.mark.parametrize("tune", [False, True])
def test_held_out_labels_and_instances_change_no_fitted_model(data, fits, tune):
    split = make_folds(data, 3)[0]
    labels, instances = data.y.copy(), data.instances.copy()
    labels[split[1]] = 1 - labels[split[1]]
    instances[data.rows_of(split[1])] *= 100
    for version in (data, milkit.Dataset(instances, data.bag_offsets, labels)):
        run_fold(BagMeans(), version, (0, split), tune=tune)
    np.testing.assert_equal(fits[: len(fits) // 2], fits[len(fits) // 2 :])
    assert not {bag for bags, _ in fits for bag in bags} & set(data.bag_ids[split[1]])


@pytest.mark.parametrize("name", ["emdd", "citation-knn"])
def test_random_labels_score_at_chance(name):
    data = milkit.generate("planted", bags=300, bag_size=2, features=30)
    data = data.with_labels(np.random.default_rng(0).permutation(data.y))
    found = milkit.evaluate(milkit.create(name), data, folds=3).metrics
    assert found["accuracy"]["mean"] == pytest.approx(0.5, abs=0.09)
    assert found["auc"]["mean"] == pytest.approx(0.5, abs=0.1)


def test_the_confusion_counts_agree_with_the_labels_and_the_accuracy(data):
    result = milkit.evaluate(BagMeans(), data, folds=4, repeats=2)
    assert result.confusion.sum(axis=1).tolist() == [24, 24]
    assert result.metrics["accuracy"] == pytest.approx(
        {"mean": result.confusion.trace() / 48, "std": result.scores["accuracy"].std(ddof=1)}
    )


def test_leaving_one_out_gives_accuracy_and_no_auc(data):
    found = milkit.evaluate(BagMeans(), data, folds=len(data)).metrics
    assert found["accuracy"]["mean"] > 0.6
    assert found["auc"] == {"mean": None, "std": None}


def test_an_algorithm_for_real_labels_only_is_judged_as_such_on_whole_numbers(data):
    @dataclass
    class RealOnly(BagMeans):
        tasks = ("regression",)

    result = milkit.evaluate(RealOnly(), data.with_labels(np.arange(24)), folds=3)
    assert (list(result.scores), result.confusion) == (["mse", "rmse", "spearman"], None)


@pytest.mark.parametrize(
    ("trained", "tested"),
    [
        (["inactive", "active"], ["Inactive ", "ACTIVE"]),
        ([-1, 1], ["-1.", "+1"]),
        ([0, 1], [0.0, 1.0]),
    ],
)
def test_a_test_set_may_spell_its_labels_differently(data, trained, tested):
    train, test = (part.with_labels(np.array(trained)[part.y]) for part in (data[:14], data[14:]))
    same = milkit.evaluate(BagMeans(), train, test=test)
    other = milkit.evaluate(BagMeans(), train, test=test.with_labels(np.array(tested)[data.y[14:]]))
    assert other.metrics == same.metrics
    assert (other.confusion == same.confusion).all()


def test_a_test_set_of_other_classes_is_refused_before_any_fit(data, fits):
    with pytest.raises(milkit.MilkitError, match=r"In the test set: The label 'yes'"):
        milkit.evaluate(BagMeans(), data, test=data.with_labels(["yes"] * 24))
    assert fits == []


def test_testing_on_the_training_set_or_on_its_groups_is_warned_of(data):
    with pytest.warns(milkit.MilkitWarning, match="is the training set"):
        milkit.evaluate(BagMeans(), data, test=data)
    data.bag_columns["patient"] = np.arange(24) // 5
    with pytest.warns(milkit.MilkitWarning, match="patient '2' is in both"):
        milkit.evaluate(BagMeans(), data[:12], test=data[12:], group_by="patient")
