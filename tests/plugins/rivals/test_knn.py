from collections import Counter

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import milkit
from milkit_plugins.rivals import BayesianKNN, CitationKNN


def random_bags(seed, count):
    rng = np.random.default_rng(seed)
    return [rng.normal(size=(rng.integers(1, 5), 3)) for _ in range(count)]


def ranked(bag, others):
    return np.argsort([cdist(bag, other).min() for other in others])


def voters(bag, bags, references, citers):
    """The definition, word for word: put the bag among the others, and rank."""
    cited_by = [
        i
        for i, citer in enumerate(bags)
        if len(bags) in ranked(citer, [*bags, bag])[1 : citers + 1]
    ]
    return [*ranked(bag, bags)[:references], *cited_by]


@pytest.mark.parametrize(("references", "citers"), [(2, None), (1, 1), (5, 3)])
def test_citation_knn_matches_its_definition(references, citers):
    bags, new = random_bags(0, 16), random_bags(1, 12)
    real = np.random.default_rng(2).uniform(4, 9, 16)
    votes = [voters(bag, bags, references, citers or references + 2) for bag in new]
    model = CitationKNN(references, citers, standardize=False)
    assert model.fit(bags, real).predict(new) == pytest.approx([real[v].mean() for v in votes])
    majority = [(real[v] > 6.5).mean() > 0.5 for v in votes]
    assert model.fit(bags, real > 6.5).predict(new).tolist() == majority


@pytest.mark.parametrize("k", [1, 2, 3])
def test_bayesian_knn_matches_its_definition(k):
    bags, new = random_bags(0, 40), random_bags(1, 20)
    y = np.random.default_rng(k).integers(2, size=40)
    seen = Counter((y[ranked(bag, bags)[1 : k + 1]].sum(), y[i]) for i, bag in enumerate(bags))
    counts = [y[ranked(bag, bags)[:k]].sum() for bag in new]
    expected = [(seen[c, 1], c) > (seen[c, 0], k - c) for c in counts]
    assert BayesianKNN(k, standardize=False).fit(bags, y).predict(new).tolist() == expected


@pytest.mark.parametrize("algorithm", [CitationKNN, BayesianKNN])
def test_tied_distances_fall_alike_in_any_order_and_any_batch(algorithm):
    rng = np.random.default_rng(0)
    data = milkit.Dataset(
        rng.integers(4, size=(120, 3)), np.arange(0, 121, 2), rng.integers(2, size=60)
    )
    train, test = data[:40], data[40:]
    scores = algorithm().fit(train).bag_scores(test)
    shuffled = algorithm().fit(train[rng.permutation(40)])
    assert [shuffled.bag_scores(bag)[0] for bag in test] == scores.tolist()


def test_distances_taken_a_few_bags_at_a_time_give_the_same_scores(monkeypatch):
    data = milkit.generate("planted", bags=20)
    whole = CitationKNN().fit(data).bag_scores(data)
    monkeypatch.setattr("milkit_plugins.rivals.neighbours._DISTANCES_AT_ONCE", 70)
    assert (CitationKNN().fit(data).bag_scores(data) == whole).all()


@pytest.mark.parametrize("labels", [(0, 1), (4.5, 8.5)])
def test_the_planted_instance_is_the_key(labels):
    train, test = (
        milkit.generate("planted", seed, features=6, relevant=6, bag_size=5) for seed in (0, 1)
    )
    model = CitationKNN(8).fit(train, np.array(labels)[train.y])
    keys = model.instance_scores(test).reshape(-1, 5).argmax(axis=1)
    assert (keys == test.bag_columns["key_instance"])[test.y == 1].mean() > (
        0.9 if labels[0] == 0 else 0.7
    )


@pytest.mark.parametrize("model", [CitationKNN(50, 50), BayesianKNN(50)])
def test_more_neighbours_than_bags_means_all_of_them(model):
    assert np.isfinite(model.fit(random_bags(0, 2), [0, 1]).bag_scores(random_bags(1, 2))).all()


def test_data_beyond_the_memory_budget_is_refused():
    data = milkit.generate("planted")
    with milkit.use_memory("200KB"), pytest.raises(milkit.MilkitError, match="as neighbours"):
        CitationKNN().fit(data)
