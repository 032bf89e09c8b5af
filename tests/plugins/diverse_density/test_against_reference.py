"""The blocked, batched, float32 path against plain code for one start, written from the paper."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import bag_sizes, random_bags, seeds
from scipy.optimize import approx_fprime
from scipy.special import softmax

import milkit
from milkit_plugins.diverse_density import EMDD
from milkit_plugins.diverse_density.collapse import Collapsed
from milkit_plugins.diverse_density.pooling import Pooled

UNIT = 0.6
likelihoods = st.sampled_from(["linear", "gaussian"])


def distances(instances, concept, unit=UNIT):
    point, scales = np.split(concept, 2)
    return ((unit * scales * (instances - point)) ** 2).sum(axis=1)


def plain_nldd(affinities, labels, likelihood):
    if likelihood == "gaussian":
        return ((labels - np.array(affinities)) ** 2).sum()
    return -np.log(1 - abs(labels - np.array(affinities))).sum()


def plain_emdd(data, start, rounds, rate):
    """Figure 1 for one start, with one gradient step by finite differences as its M-step."""
    unit, bags = 1.3 / np.sqrt(data.n_features), [bag.instances for bag in data]
    concept, history = np.r_[start, np.ones_like(start)], []
    for round_ in range(rounds + 1):
        chosen = np.array([bag[distances(bag, concept, unit).argmin()] for bag in bags])

        def nldd(c, chosen=chosen):
            return plain_nldd(np.exp(-distances(chosen, c, unit)), data.y, "gaussian")

        history.append(nldd(concept))
        if round_ < rounds:
            concept = concept - rate * approx_fprime(concept, nldd)
    point, scales = np.split(concept, 2)
    return point, abs(scales) * unit, history


class OneStep(milkit.Optimizer):
    def __call__(self, objective, starts):
        return starts - 0.05 * objective(starts)[1]


def some_concepts(seed, width=3):
    rng = np.random.default_rng([seed, 1])
    return np.hstack([rng.standard_normal((3, width)), rng.uniform(0.5, 1.5, (3, width))])


def assert_matches(objective, concepts, plain):
    values, gradients = objective(concepts)
    for concept, value, gradient in zip(concepts, values, gradients, strict=True):
        assert value == pytest.approx(plain(concept, concept), rel=1e-6)
        slopes = approx_fprime(concept, lambda c, at=concept: plain(c, at), 1e-7)
        np.testing.assert_allclose(gradient, slopes, rtol=1e-3, atol=1e-3)


@given(seeds, bag_sizes, st.booleans())
def test_the_fast_path_follows_the_plain_one_round_by_round(seed, sizes, real):
    data = random_bags(seed, [*sizes, 3, 3], real=real)
    model = EMDD(initializer="all", optimizer=OneStep(), rounds=3, tolerance=0)
    learnt = model.learn(data, np.random.default_rng(0))
    rows = milkit.Initializer.resolve("all")(data, None)
    for start, row in enumerate(rows):
        point, scales, history = plain_emdd(data, data.instances[row], rounds=3, rate=0.05)
        np.testing.assert_allclose(learnt.points[start], point, atol=1e-4)
        np.testing.assert_allclose(learnt.scales[start], scales, atol=1e-4)
        np.testing.assert_allclose(learnt.history[start], history, atol=1e-4)


@pytest.mark.parametrize("e_step", ["argmax", "softmax:temperature=1", "top-k:k=2"])
@given(seeds, bag_sizes, likelihoods, st.booleans())
def test_the_m_step_gradient_matches_finite_differences(e_step, seed, sizes, likelihood, real):
    data, concepts = random_bags(seed, sizes, real=real), some_concepts(seed)
    step = milkit.EStep.resolve(e_step)
    objective = Collapsed.empty(data, concepts, likelihood, UNIT)
    objective.expect(step, data, concepts)

    def weights(r):
        if e_step.startswith("softmax"):
            return softmax(-r)
        best = r <= np.sort(r)[: 1 if e_step == "argmax" else 2][-1]
        return best / best.sum()

    def plain(concept, at):
        r = [weights(distances(b.instances, at)) @ distances(b.instances, concept) for b in data]
        return plain_nldd(np.exp(-np.array(r)), data.y, likelihood)

    assert_matches(objective, concepts, plain)


@pytest.mark.parametrize("pooling", ["noisy-or", "softmax"])
@given(seeds, bag_sizes, likelihoods, st.booleans())
def test_the_dd_gradient_matches_finite_differences(pooling, seed, sizes, likelihood, real):
    data = random_bags(seed, sizes, real=real)

    def pool(r):
        if pooling == "noisy-or":
            return -np.expm1(np.log1p(-np.exp(-r)).sum())
        return np.exp(-softmax(-5 * r) @ r)

    def plain(concept, at):
        affinities = [pool(distances(bag.instances, concept)) for bag in data]
        return plain_nldd(affinities, data.y, likelihood)

    assert_matches(Pooled(data, pooling, likelihood, UNIT), some_concepts(seed), plain)


def test_noisy_or_keeps_its_gradient_where_every_affinity_underflows():
    data = milkit.Dataset.from_bags([[[30.0], [30.0]], [[40.0]]], [1.0, 0.0])
    values, gradients = Pooled(data, "noisy-or", "linear", 1.0)(np.array([[0.0, 1.0]]))
    assert values[0] == pytest.approx(900 - np.log(2))
    np.testing.assert_allclose(gradients[0], [-60, 1800], rtol=1e-6)


def test_predictions_are_the_mean_affinity_of_each_bags_nearest_instance():
    data = milkit.generate("planted", bags=20)
    model = milkit.create("emdd", random_state=0).fit(data)
    learnt = model.predictors_[0]
    concepts = np.hstack([learnt.points, learnt.scales])[learnt.voters]
    affinity = [
        np.mean([np.exp(-distances(bag.instances, concept, 1).min()) for concept in concepts])
        for bag in model.standardized(data)
    ]
    np.testing.assert_allclose(1 / (1 + np.exp(-model.bag_scores(data))), affinity, atol=1e-9)
