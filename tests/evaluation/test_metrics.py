import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn import metrics as reference

from milkit.data.labels import LabelCoding
from milkit.evaluation.metrics import confusion, measure


@pytest.mark.parametrize("seed", range(5))
def test_two_class_metrics_match_scikit_learn_even_with_ties(seed):
    rng = np.random.default_rng(seed)
    labels = rng.choice(np.array(["active", "inactive"], object), 40)
    scores = rng.integers(-2, 3, 40).astype(float)
    coding, predicted = (
        LabelCoding.fit(labels, "classification"),
        np.where(scores > 0, "active", "inactive"),
    )
    assert measure(coding, labels, scores) == pytest.approx(
        {
            "accuracy": reference.accuracy_score(labels, predicted),
            "auc": reference.roc_auc_score(labels == "active", scores),
        }
    )
    assert (
        confusion(coding, labels, scores) == reference.confusion_matrix(labels, predicted)
    ).all()


def test_the_auc_of_several_classes_is_the_mean_of_each_against_the_rest():
    rng = np.random.default_rng(0)
    labels, scores = rng.integers(3, size=60), rng.dirichlet(np.ones(3), 60)
    found = measure(LabelCoding.fit(labels, "classification"), labels, scores)
    assert found["auc"] == pytest.approx(reference.roc_auc_score(labels, scores, multi_class="ovr"))
    assert found["accuracy"] == reference.accuracy_score(labels, scores.argmax(axis=1))


def test_real_label_metrics_match_scikit_learn_and_scipy():
    labels, scores = np.random.default_rng(0).normal(6, 1, (2, 50)).round(1)
    assert measure(LabelCoding.fit(labels, "regression"), labels, scores) == pytest.approx(
        {
            "mse": reference.mean_squared_error(labels, scores),
            "rmse": reference.root_mean_squared_error(labels, scores),
            "spearman": spearmanr(labels, scores).statistic,
        }
    )


def test_auc_is_undefined_on_bags_of_one_class():
    coding = LabelCoding.fit(np.array([0, 1]), "classification")
    assert np.isnan(measure(coding, np.array([1, 1]), np.array([0.2, -0.3]))["auc"])
