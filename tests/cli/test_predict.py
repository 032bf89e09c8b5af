import csv
import io
from pathlib import Path

import numpy as np
import pytest

import milkit


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def data(cli):
    planted = milkit.generate("planted", bags=12, bag_size=4)
    data = milkit.Dataset(
        planted.instances,
        planted.bag_offsets,
        np.array(["no", "yes"])[planted.y],
        bag_ids=["=1+1", "007", *"abcdefghij"],
        instance_ids=[f"patch {i}" for i in range(48)],
        bag_columns={"score": np.arange(12)},
        instance_columns={"coords": np.arange(96).reshape(48, 2)},
    )
    data.save("data.h5")
    return data


def fitted(data):
    model = milkit.create("emdd", random_state=0).fit(data)
    milkit.save_model(model, "model.h5")
    return model


def test_each_bag_has_its_prediction_score_and_key_instance(cli, data):
    model = fitted(data)
    found = rows(cli("predict", "model.h5", "data.h5").stdout)
    keys = model.instance_scores(data).reshape(12, 4).argmax(axis=1) + data.bag_offsets[:-1]
    assert list(found[0])[:5] == ["bag", "prediction", "score", "key_instance", "input_score"]
    assert [row["bag"] for row in found[:2]] == ["'=1+1", "007"]
    assert [row["prediction"] for row in found] == model.predict(data).tolist()
    assert [float(row["score"]) for row in found] == model.bag_scores(data).tolist()
    assert [(row["key_instance"], int(row["key_coords_x"])) for row in found] == [
        (f"patch {key}", 2 * key) for key in keys
    ]


def test_each_instance_has_its_score_and_coordinates(cli, data):
    model = fitted(data)
    cli("predict", "model.h5", "data.h5", "--instances", "-o", "out.csv")
    found = rows(Path("out.csv").read_text())
    assert list(found[0]) == ["bag", "instance", "score", "key", "coords_x", "coords_y"]
    assert [float(row["score"]) for row in found] == model.instance_scores(data).tolist()
    assert [int(row["coords_y"]) for row in found] == list(range(1, 96, 2))
    assert sum(int(row["key"]) for row in found) == 12


def test_with_several_classes_scores_are_those_of_the_predicted_class(cli, data):
    model = fitted(data.with_labels([0, 1, 2] * 4))
    found = rows(cli("predict", "model.h5", "data.h5", "--instances").stdout)
    expected = model.instance_scores(data)[np.arange(48), np.repeat(model.predict(data), 4)]
    assert [float(row["score"]) for row in found] == expected.tolist()
