import numpy as np
import pytest
from scipy.stats import norm

import milkit
from milkit_plugins.rivals import APR
from milkit_plugins.rivals.growing import grow


@pytest.mark.parametrize(("seed", "count"), [(0, 1), (1, 6), (2, 12), (3, 150)])
def test_the_box_holds_an_instance_of_every_bag_and_is_tight(seed, count):
    bags = np.random.default_rng(seed).normal(size=(count, 4, 3))
    low, high = grow(bags.reshape(-1, 3), np.arange(count + 1) * 4)
    inside = ((low <= bags) & (bags <= high)).all(axis=2)
    assert inside.any(axis=1).all()
    assert (bags[inside].min(axis=0) == low).all()
    assert (bags[inside].max(axis=0) == high).all()


def test_backfitting_undoes_a_greedy_choice():
    # From the seed 0, the second bag's nearer instance is -1; the third bag then calls for 2.
    bags = [[0.0], [-1.0, 2.0], [-9.0, 3.0], [-9.0, 3.5]]
    low, high = grow(np.concatenate(bags)[:, None], np.array([0, 1, 3, 5, 7]))
    assert (low[0], high[0]) == (0, 3.5)


def test_it_finds_a_planted_box_its_features_and_its_key_instances():
    train, test = (milkit.generate("planted", seed, features=8, relevant=5) for seed in (0, 1))
    model = APR().fit(train)
    found = model.findings()[0]
    assert set(found.features) <= set(range(5))
    assert abs(found.concept[found.features]) == pytest.approx(2, abs=0.2)
    assert model.score(test) > 0.9
    keys = model.instance_scores(test).reshape(-1, 10).argmax(axis=1)
    assert (keys == test.bag_columns["key_instance"])[test.y == 1].mean() > 0.95


def test_a_widened_side_leaves_out_epsilon_of_the_blurred_mass():
    values = np.array([0.0, 0.1, 0.5, 2.0])
    model = APR(tau=0.9, epsilon=0.02).fit(np.r_[values, 50, 60][:, None], [1, 1, 1, 1, 0, 0])
    (centre,), (half,) = model.findings()[0].concept, model.findings()[0].tolerance
    blurred = norm(values, 1 / norm.ppf(0.95))
    assert [blurred.cdf(centre - half).mean(), blurred.sf(centre + half).mean()] == pytest.approx(
        [0.01] * 2
    )
    assert model.predict([[centre + 0.99 * half], [centre + 1.01 * half]]).tolist() == [1, 0]


def test_one_positive_bag_or_no_separating_feature_still_gives_a_box():
    assert APR().fit([[0.0], [1.0], [2.0]], [0, 1, 0]).predict([[1.0], [2.0]]).tolist() == [1, 0]
    assert APR().fit([[0.0], [1.0], [2.0]], [1, 0, 1]).predict([[1.0], [9.0]]).tolist() == [1, 0]


def test_impossible_settings_and_sizes_are_refused():
    data = milkit.generate("planted")
    with pytest.raises(milkit.MilkitError, match="above 0 and below 1"):
        APR(tau=1.0).fit(data)
    with milkit.use_memory("300KB"), pytest.raises(milkit.MilkitError, match="Growing a box"):
        APR().fit(data)
