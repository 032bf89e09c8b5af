from dataclasses import dataclass

import numpy as np
import pytest
from bag_means import BagMeans
from scipy import stats

import milkit
from milkit.evaluation.comparison import corrected_t_test


@pytest.mark.parametrize("plan", [{"repeats": 2, "seed": 5}, {"tune": True, "group_by": "site"}])
def test_each_model_meets_the_folds_and_seeds_of_evaluate(data, fits, plan):
    data.bag_columns["site"] = np.arange(24) // 2
    alone = milkit.evaluate(BagMeans(), data, folds=3, **plan)
    expected = list(fits)
    both = milkit.compare({"a": BagMeans(), "b": BagMeans()}, data, folds=3, **plan)
    np.testing.assert_equal(fits, 3 * expected)
    assert both.results["data"]["b"].metrics == alone.metrics
    assert (both.rows()[1]["difference"], both.rows()[1]["p"]) == (0, 1)


def test_worker_processes_change_no_result_and_one_that_dies_loses_nothing_else(data):
    models = {"emdd": milkit.create("emdd"), "dies": BagMeans(fault="crash")}
    one, two = (milkit.evaluate(models["emdd"], data, folds=2, n_jobs=n).scores for n in (1, 2))
    with pytest.warns(milkit.MilkitWarning, match="dies failed"):
        results = milkit.compare(models, data, folds=2, n_jobs=2).results["data"]
    np.testing.assert_equal([two, results["emdd"].scores], [one, one])


def test_the_correction_shrinks_the_paired_t_statistic_as_published():
    gaps = np.random.default_rng(0).normal(0.03, 0.05, 30)
    plain = stats.ttest_1samp(gaps, 0)
    assert corrected_t_test(gaps, 0) == pytest.approx((gaps.mean(), plain.pvalue))
    corrected = plain.statistic / np.sqrt(1 + 30 / 9)
    assert corrected_t_test(np.r_[gaps, np.nan], 1 / 9)[1] == pytest.approx(
        2 * stats.t.sf(corrected, 29)
    )
    assert corrected_t_test(np.array([0.1, np.nan]), 1 / 9) == (None, None)


def test_rows_test_the_metric_asked_for_where_the_labels_have_it(data):
    sets = {"classes": data, "real": data.with_labels(data.y + np.linspace(0, 1, 24))}
    comparison = milkit.compare(
        {"a": BagMeans(), "b": milkit.create("citation-knn")}, sets, folds=4
    )
    _, classes, _, real = comparison.rows("auc")
    a, b = (result.scores["auc"] for result in comparison.results["classes"].values())
    assert (classes["difference"], classes["p"]) == pytest.approx(corrected_t_test(b - a, 1 / 3))
    assert (classes["metric"], real["metric"]) == ("auc", "mse")


def test_a_failing_model_is_reported_and_the_next_becomes_the_baseline(data):
    models = {"broken": BagMeans(fault="a bug"), "a": BagMeans(), "b": BagMeans(ridge=9.0)}
    with pytest.warns(milkit.MilkitWarning, match="broken failed on data.*a bug"):
        broken, _, second = milkit.compare(models, data, folds=3).rows()
    assert "a bug" in broken["error"]
    assert second["baseline"] == "a"


def test_tuning_leaves_alone_a_model_with_nothing_to_tune(data, fits):
    @dataclass
    class Fixed(BagMeans):
        def grid(self, data):
            return {}

    milkit.compare({"fixed": Fixed()}, data, folds=3, tune=True)
    assert len(fits) == 3


def test_unusable_data_is_refused_by_name_before_any_fit(data, fits):
    with pytest.raises(milkit.MilkitError, match="tiny: 4 bags are too few"):
        milkit.compare({"a": BagMeans()}, {"fine": data, "tiny": data[:4]})
    assert fits == []
