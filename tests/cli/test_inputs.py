"""The faults that users of multiple-instance tools meet, from their file to the output."""

import csv
import io
import json
import re
from pathlib import Path

import numpy as np
import pytest

import milkit
from milkit.evaluation.folds import make_folds

pytestmark = pytest.mark.filterwarnings("ignore::milkit.MilkitWarning")

EMDD = ("--algo", "emdd", "--jobs", 1)


def rows(labels=(0, 1), ids=None, n_bags=12):
    """Three rows a bag, of which the first lies at a place that depends on the bag's label."""
    rng = np.random.default_rng(0)
    table = []
    for number, bag in enumerate(ids or [f"b{i}" for i in range(n_bags)]):
        values, kind = rng.integers(-40, 40, (3, 2)), number % len(labels)
        if kind:
            values[0] = rng.integers(-2, 3, 2) + np.array([100, 200 * kind - 300])
        table += [[bag, labels[kind], *instance] for instance in values.tolist()]
    return table


def save(table, name="data.csv", header=("bag", "label", "u", "v")):
    with Path(name).open("w", newline="") as file:
        csv.writer(file).writerows([header, *table] if header else table)
    return name


def predict(cli, *arguments):
    return list(csv.DictReader(io.StringIO(cli("predict", "model.h5", *arguments).stdout)))


def fit_predict(cli, name, *options):
    cli("fit", name, *EMDD, "-o", "model.h5", *options)
    return predict(cli, name)


def column(table, name):
    return [row[name] for row in table]


def scores(table):
    return pytest.approx([float(row["score"]) for row in table], rel=1e-3, abs=1e-4)


@pytest.fixture
def reference(cli):
    """The predictions of model.h5, fitted on clean data."""
    return fit_predict(cli, save(rows(), "clean.csv"))


@pytest.mark.parametrize(
    "labels",
    [("-1", "+1"), ("0.", "1."), ("False", "True"), ("inactive", "active"), ("NO", "Yes")],
)
def test_labels_in_any_spelling_give_the_same_model(cli, reference, labels):
    table = rows(labels)
    table[4][1] = table[4][1].swapcase()
    printed = cli("fit", save(table), *EMDD, "-o", "model.h5").stdout
    assert re.search(rf"Positive class: +{re.escape(labels[1])}\n", printed)
    found = predict(cli, "data.csv")
    assert column(found, "score") == column(reference, "score")
    assert column(found, "prediction") == list(labels) * 6


def test_the_positive_class_can_be_set(cli, reference):
    found = fit_predict(cli, save(rows(("active", "inactive"))), "--positive", "INACTIVE")
    assert column(found, "score") == column(reference, "score")


def test_ids_that_look_like_numbers_keep_their_spelling(cli):
    ids = ["007", "7", "1e3", "NA", "1.10", "1.1"]
    assert column(fit_predict(cli, save(rows(ids=ids))), "bag") == ids
    for target in ("out.h5", "out.arff", "out.csv", "out"):
        cli("convert", "data.csv", target)
        assert column(predict(cli, target), "bag") == ids


def test_scattered_rows_give_the_same_bags(cli):
    table = rows()
    tidy, shuffled = milkit.read(save(table)), [*table[33::-3], *table[1::3], *table[2::3]]
    for bag, same in zip(milkit.read(save(shuffled))[::-1], tidy, strict=True):
        assert (bag.bag_id, bag.label) == (same.bag_id, same.label)
        assert np.array_equal(bag, same)


def test_labels_that_differ_in_a_bag_are_refused_unless_the_maximum_is_asked_for(cli, reference):
    table = rows(("inactive", "active"))
    table[4][1] = table[5][1] = "inactive"
    message = cli("fit", save(table), *EMDD, fails=True).stderr
    assert "bag 'b1'" in message
    assert "--mixed-labels max" in message
    found = fit_predict(cli, "data.csv", "--mixed-labels", "max")
    assert column(found, "score") == column(reference, "score")
    printed = cli(
        "fit", "data.csv", *EMDD, "--mixed-labels", "max", "--positive", "inactive"
    ).stdout
    assert "inactive (7 bags)" in printed


def test_units_integer_types_and_constant_columns_change_no_prediction(cli, reference):
    table = [[bag, label, u * 1000 + 1e6, v * 1000 + 1e6, 5] for bag, label, u, v in rows()]
    found = fit_predict(cli, save(table, header=("bag", "label", "u", "v", "w")))
    assert [float(score) for score in column(found, "score")] == scores(reference)
    data = milkit.read("clean.csv")
    small = [bag.instances.astype(np.int16) for bag in data]
    model = milkit.create("emdd", random_state=0).fit(small, data.y)
    assert model.bag_scores(small).tolist() == scores(reference)


def test_missing_values_are_named_and_imputed_only_on_request(cli):
    table = rows()
    for row, cell in zip((1, 4, 7, 10), ("NaN", "inf", "?", ""), strict=True):
        table[row][3] = cell
    message = cli("fit", save(table), *EMDD, fails=True).stderr
    for bag in range(4):
        assert f"bag 'b{bag}', row {3 * bag + 3}, column 'v'" in message
    assert "--impute mean" in message
    assert len(fit_predict(cli, "data.csv", "--impute", "mean")) == 12


def test_imputing_is_learnt_inside_each_fold(cli, monkeypatch):
    table = rows()
    table[1][3] = "?"
    fit, means = milkit.Estimator.fit, []

    def watched(model, data, y=None):
        fit(model, data, y)
        means.append((model._training.scaling.mean[1], np.nanmean(data.instances[:, 1])))
        return model

    monkeypatch.setattr(milkit.Estimator, "fit", watched)
    cli("evaluate", save(table), *EMDD, "--impute", "mean", "--folds", 3)
    learnt, of_the_fold = np.array(means).T
    assert learnt == pytest.approx(of_the_fold)
    assert len(set(learnt)) == 3


def test_too_few_classes_or_bags_give_a_refusal_or_a_fit(cli):
    assert "only one class" in cli("fit", save(rows((1,))), *EMDD, fails=True).stderr
    for n_bags in (3, 5):  # one positive bag, then two
        assert len(fit_predict(cli, save(rows(n_bags=n_bags)))) == n_bags
    assert "too few for 10 folds" in cli("evaluate", "data.csv", *EMDD, fails=True).stderr


def test_three_classes_are_never_merged(cli):
    table = [row for row in rows(("none", "red", "green", "blue")) if row[1] != "none"]
    assert column(fit_predict(cli, save(table)), "prediction") == ["red", "green", "blue"] * 3


def test_real_labels_are_predicted_in_their_units_and_a_censored_one_is_named(cli):
    found = np.array(column(fit_predict(cli, save(rows((4.2, 8.9)))), "prediction"), float)
    assert found == pytest.approx([4.2, 8.9] * 6, abs=0.5)
    message = cli("fit", save(rows((4.2, 8.9, "<5"), n_bags=5)), *EMDD, fails=True).stderr
    assert "bag 'b2': '<5'" in message


def test_new_columns_are_matched_by_name(cli, reference):
    table = [["?" if u > 0 else "n/a 1", v, bag, u, 7] for bag, _, u, v in rows()]
    found = predict(cli, save(table, header=("remark", "v", "bag", "u", "extra")))
    assert column(found, "score") == column(reference, "score")
    assert column(found, "extra") == ["7"] * 12
    save([row[:3] for row in rows()], header=("bag", "label", "u"))
    message = cli("predict", "model.h5", "data.csv", fails=True).stderr
    assert "takes 2 features and the data has 1; it lacks 'v'" in message


def test_new_data_needs_no_labels_and_no_header(cli, reference):
    table = rows(("", "<5", "1"))
    assert len(predict(cli, save(table))) == 12
    bare = [row[2:] for row in rows()]
    assert predict(cli, save(bare, header=None)) == predict(cli, save(bare, header="uv"))
    with_bags = predict(cli, save([r[:1] + r[2:] for r in rows()], header=None), "--bag-column", 1)
    assert column(with_bags, "score") == column(reference, "score")
    message = cli("predict", "model.h5", save(rows(), header=None), fails=True).stderr
    assert "4 columns, and the model takes 2" in message


def test_bags_of_one_and_of_fifty_thousand_go_together():
    rng = np.random.default_rng(0)
    sizes = [1, 50_000, 1, 2]
    data = milkit.Dataset.from_bags([rng.normal(size=(n, 2)) for n in sizes], [1, 0, 0, 1])
    assert data.instances.shape == (50_004, 2)
    noisy_or = milkit.create("dd", pooling="noisy-or", initializer="random:count=1")
    assert np.isfinite(noisy_or.fit(data).bag_scores(data)).all()
    weights = milkit.EStep.resolve("top-k:k=8")(rng.random((50_004, 1)), data.bag_offsets)
    weights = weights.toarray() if hasattr(weights, "toarray") else weights
    assert np.add.reduceat(weights[:, 0] > 0, data.bag_offsets[:-1]).tolist() == [1, 8, 1, 2]


def test_one_score_for_every_bag_is_warned_of(cli, reference):
    same = save([[f"n{i}", "", 1, 2] for i in range(4)])
    assert "same score" in cli("predict", "model.h5", same).stderr


def test_a_full_kernel_method_reduces_its_basis_or_refuses_before_allocating():
    x = np.random.default_rng(0).normal(size=(120_000, 2))
    with pytest.raises(milkit.MilkitError, match="memory budget"):
        milkit.create("svm").fit(x, x[:, 0] > 0)
    with milkit.use_memory("50MB"):
        model = milkit.create("regec", random_state=0).fit(x[:20_000], x[:20_000, 0] > 0)
    assert "basis" in " ".join(model.findings()[0].notes)


@pytest.mark.parametrize("name", ["data.csv", "data.h5"])
def test_a_numeric_group_column_keeps_patients_together_and_is_no_feature(cli, name):
    table = [[*row, int(row[0][1:]) // 2] for row in rows()]
    cli("convert", save(table, header=("bag", "label", "u", "v", "Donor")), "data.h5")
    printed = cli("evaluate", name, *EMDD, "--group-by", "donor", "--folds", 3).stdout
    assert "2 features" in printed
    data = milkit.read(name, group_by="donor")
    for train, test in make_folds(data, 3, group_by="donor"):
        assert not set(train // 2) & set(test // 2)


def test_a_folder_is_fitted_as_it_is_and_its_columns_reach_the_predictions(cli):
    data = milkit.read(save(rows()))
    data.instance_columns["coords"] = np.arange(72).reshape(36, 2)
    milkit.write(data.with_labels(None), "slides")
    table = [[f"p{i // 2}", bag.bag_id, bag.label] for i, bag in enumerate(data)]
    labels = ("--labels", save(table[::-1], "labels.csv", ("case_id", "slide_id", "label")))
    options = ("--group-by", "case_id", "--folds", 3, "--json")
    report = json.loads(cli("evaluate", "slides", *EMDD, *labels, *options).stdout)
    assert report["metrics"]["accuracy"]["mean"] > 0.75
    cli("fit", "slides", *EMDD, *labels, "-o", "model.h5")
    second = predict(cli, "slides", *labels)[1]
    assert (second["case_id"], second["key_coords_x"], second["key_coords_y"]) == ("p0", "6", "7")


def test_an_id_stays_text_in_a_spreadsheet_and_in_a_page(cli):
    ids = ["=1+1", "<b>x</b>", "@a", "-2+3"]
    found = fit_predict(cli, save(rows(ids=ids)))
    assert column(found, "bag") == ["'=1+1", "<b>x</b>", "'@a", "'-2+3"]
    cli("convert", "data.csv", "out.csv")
    assert "\n'=1+1," in Path("out.csv").read_text()
    pytest.importorskip("matplotlib")
    cli("explain", "model.h5", "data.csv", "--html", "page.html")
    page = Path("page.html").read_text()
    assert "&lt;b&gt;x&lt;/b&gt;" in page
    assert "<b>x</b>" not in page


@pytest.mark.parametrize("asked", ["Tube no.", 1])
def test_a_model_remembers_which_column_held_the_bags(cli, asked):
    name = save(rows(), header=("Tube no.", "label", "u", "v"))
    cli("fit", name, *EMDD, "--bag-column", asked, "-o", "model.h5")
    for heading in ("TUBE NO", "bag"):
        new = save([[*row[2:], row[0]] for row in rows()], "new.csv", ("u", "v", heading))
        assert not cli("predict", "model.h5", new).stderr
        assert [row["bag"] for row in predict(cli, new)] == [f"b{i}" for i in range(12)]
