import numpy as np
import pytest

import milkit


def test_planted_keys_lie_at_one_concept_whatever_the_seed():
    keys = [
        bag.instances[key, :5]
        for data in (milkit.generate("planted", seed=seed) for seed in (0, 1))
        for bag, key in zip(data, data.bag_columns["key_instance"], strict=True)
        if bag.label
    ]
    np.testing.assert_allclose(abs(np.mean(keys, axis=0)), 2, atol=0.05)
    np.testing.assert_allclose(np.std(keys, axis=0), 0.1, atol=0.03)


def test_affinity_labels_spread_out_and_follow_the_relevant_features_alone():
    data = milkit.generate("affinity", bags=300, bag_size=1, features=12, relevant=6)
    assert 0 < data.y.min() < 0.2
    assert 0.95 < data.y.max() <= 1
    correlations = np.corrcoef(data.instances.T, data.y)[-1, :-1]
    assert correlations[:6].min() > 0.5 > 0.2 > abs(correlations[6:]).max()


def test_chessboard_noise_flips_that_share_of_labels():
    data = milkit.generate("chessboard", rows=5000, noise=0.1)
    colour = np.floor(data.instances).sum(axis=1) % 2
    assert (colour != data.y).mean() == pytest.approx(0.1, abs=0.02)


def test_a_set_larger_than_the_budget_is_drawn_as_it_is_read():
    with milkit.use_memory("100KB"):
        streamed = milkit.generate("planted")
    assert isinstance(streamed.instances, milkit.LazyInstances)
    np.testing.assert_array_equal(streamed.instances, milkit.generate("planted").instances)


def test_more_relevant_features_than_features_is_refused():
    with pytest.raises(milkit.MilkitError, match="relevant=30 is more than features=20"):
        milkit.generate("planted", relevant=30)
