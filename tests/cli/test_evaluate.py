import json

import milkit

QUICK = ("--algo", "citation-knn", "--jobs", 1)


def test_classes_get_accuracy_auc_and_confusion_counts(cli):
    report = json.loads(cli("evaluate", "example:musk1", *QUICK, "--repeats", 2, "--json").stdout)
    assert report["fits"] == 20
    assert report["metrics"]["accuracy"]["mean"] > 0.8
    assert [sum(row) for row in report["confusion"]["counts"]] == [90, 94]
    text = cli("evaluate", "example:musk1", *QUICK, "--repeats", 2).stdout
    assert f"{report['metrics']['accuracy']['mean']:.1%} ±" in text
    assert "actual 1" in text


def test_real_labels_are_judged_on_a_test_file_in_their_own_units(cli):
    train, test = (milkit.generate("affinity", seed, features=6, relevant=6) for seed in (0, 1))
    train, test = (part.with_labels(4 + 5 * part.y) for part in (train, test))
    train.save("train.h5")
    test.save("test.h5")
    report = json.loads(cli("evaluate", "train.h5", "--test", "test.h5", *QUICK, "--json").stdout)
    errors = milkit.create("citation-knn").fit(train).predict(test) - test.y
    assert report["metrics"]["mse"] == {"mean": (errors**2).mean(), "std": 0}
    assert "confusion" not in report


def test_an_undefined_metric_is_null_in_json(cli):
    milkit.generate("planted", bags=8).save("few.h5")
    report = json.loads(cli("evaluate", "few.h5", *QUICK, "--folds", 8, "--json").stdout)
    assert report["metrics"]["auc"]["mean"] is None
