import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline

import milkit
from milkit_plugins.composite import EM, ConceptFeatures

TRAIN, TEST = (milkit.generate("planted", seed=s, bag_size=5, features=6) for s in (0, 1))


@pytest.mark.parametrize(
    "name", ["em", "em:e_step=softmax", "em:e_step=top-k:k=2", "em-regec", "misvm"]
)
def test_the_loop_finds_key_instances_that_bag_means_blur(name):
    model, keys = milkit.create(name, random_state=0).fit(TRAIN), TEST.bag_columns["key_instance"]
    found = model.instance_scores(TEST).reshape(len(TEST), -1).argmax(axis=1)
    assert (found == keys)[keys >= 0].mean() >= 0.9
    assert (
        model.score(TEST)
        >= 0.9
        > milkit.create(name, rounds=1, random_state=0).fit(TRAIN).score(TEST)
    )


@pytest.mark.parametrize(
    "learner", [LogisticRegression(), ExtraTreesClassifier(10), LinearRegression()]
)
def test_any_scikit_learn_estimator_can_be_the_learner(learner):
    first, second = (EM(learner, random_state=0).fit(TRAIN) for _ in range(2))
    assert first.score(TEST) >= 0.85
    np.testing.assert_array_equal(first.bag_scores(TEST), second.bag_scores(TEST))


def test_a_model_around_a_foreign_learner_says_why_it_cannot_be_saved(tmp_path):
    model = EM(LogisticRegression()).fit(TRAIN)
    with pytest.raises(milkit.MilkitError, match=r"cannot be saved.*LogisticRegression"):
        milkit.save_model(model, tmp_path / "model.h5")
    assert not list(tmp_path.iterdir())


def test_a_classifier_is_refused_for_real_labels():
    with pytest.raises(milkit.MilkitError, match="is a classifier"):
        EM(LogisticRegression()).fit(TRAIN, np.linspace(0, 1, len(TRAIN)))


def test_mi_regression_recovers_the_plane_through_the_primary_instances():
    bags = np.random.default_rng(0).standard_normal((200, 3, 2))
    model = milkit.create("mi-regression", rounds=50, learner__delta=1e-6, random_state=0)
    model.fit(bags, bags[:, 0] @ [2.0, -1.0] + 5)
    np.testing.assert_allclose(model.predict([[0, 0], [1, 0], [0, 1]]), [5, 7, 4], atol=0.02)


def test_concept_features_feed_a_scikit_learn_pipeline():
    features = ConceptFeatures("emdd:initializer=spread:count=8", random_state=0)
    pipeline = make_pipeline(features, LogisticRegression()).fit(TRAIN, TRAIN.y)
    assert features.transform(TEST).shape == (len(TEST), 16)
    assert pipeline.score(TEST, TEST.y) >= 0.95


def test_concepts_must_come_from_a_concept_search():
    with pytest.raises(milkit.MilkitError, match="emdd or dd"):
        ConceptFeatures("regec").fit(TRAIN)
