import numpy as np
import pytest
from hypothesis import given
from samples import bag_sizes, random_bags, seeds
from scipy.spatial.distance import cdist
from scipy.stats import rankdata, zscore

import milkit
from milkit_plugins.bag_kernels import SetKernel, Summary, WeightedSum, kernel_for, tiles
from milkit_plugins.bag_kernels.described import Spacing
from milkit_plugins.bag_kernels.distances import hausdorff
from milkit_plugins.kernels import Gaussian


@pytest.fixture(autouse=True)
def tiles_that_cut_through_bags(monkeypatch):
    monkeypatch.setattr(tiles, "_TILE", 4)


def each_pair(a, b, function):
    return np.array([[function(x.instances, y.instances) for y in b] for x in a])


def gram(spelling, data):
    kernel = milkit.Kernel.resolve(spelling).fit(data, np.random.default_rng(0))
    return kernel.anchor(data).columns(data)


@given(seeds, bag_sizes, bag_sizes)
def test_the_set_kernel_is_the_normalised_sum_over_pairs(seed, sizes, others):
    def total(x, y):
        return np.exp(-0.3 * cdist(x, y, "sqeuclidean")).sum()

    a, b = random_bags(seed, [*sizes, 11]), random_bags(seed + 1, others)
    expected = each_pair(a, b, lambda x, y: total(x, y) / np.sqrt(total(x, x) * total(y, y)))
    np.testing.assert_allclose(SetKernel(Gaussian(0.6), width=2)(a, b), expected)


@pytest.mark.parametrize(
    ("variant", "reduce"), [("minimal", np.min), ("average", np.mean), ("maximal", np.max)]
)
@given(seeds, bag_sizes)
def test_hausdorff_distances_match_their_definitions(variant, reduce, seed, sizes):
    a, b = random_bags(seed, [*sizes, 11]), random_bags(seed, sizes[::-1])
    expected = each_pair(a, b, lambda x, y: reduce(np.r_[cdist(x, y).min(0), cdist(x, y).min(1)]))
    np.testing.assert_allclose(hausdorff(a, b, variant), expected, atol=1e-9)


@given(seeds, bag_sizes)
def test_the_summary_kernel_compares_standardised_statistics(seed, sizes):
    data = random_bags(seed, [*sizes, 3])
    statistics = (np.min, np.max, np.mean, np.std)
    rows = zscore([np.hstack([f(bag.instances, axis=0) for f in statistics]) for bag in data])
    np.testing.assert_allclose(gram("summary:base=linear", data), rows @ rows.T, atol=1e-8)


@given(seeds, bag_sizes)
def test_the_prototypes_kernel_compares_distances_to_the_nearest_instance(seed, sizes):
    data = random_bags(seed, sizes)
    prototypes = np.arcsinh(data.instances)
    rows = zscore([cdist(prototypes, np.arcsinh(bag.instances)).min(axis=1) for bag in data])
    np.testing.assert_allclose(gram("prototypes:base=linear", data), rows @ rows.T, atol=1e-7)


def test_rank_scaling_gives_mid_ranks_whatever_the_rounding():
    column = np.random.default_rng(0).integers(0, 9, (64, 1)) ** 2.0
    ranks = Spacing.fit(column, ranked=True)(column + 1e-9)
    np.testing.assert_allclose(ranks, (2 * rankdata(column, axis=0) - 65) / 64, atol=0.02)


def test_the_sum_weighs_its_terms_and_lifts_instance_kernels():
    data = random_bags(0, [3, 1, 4, 2])
    expected = (3 * gram("set", data) + gram("summary", data)) / 4
    np.testing.assert_allclose(gram("sum:kernels=gaussian+summary,weights=3+1", data), expected)


@pytest.mark.parametrize(
    ("spelling", "message"), [("sum:weights=1", "as many weights"), ("set:base=set", "instances")]
)
def test_a_kernel_that_is_put_together_wrongly_is_refused(spelling, message):
    with pytest.raises(milkit.MilkitError, match=message):
        gram(spelling, random_bags(0, [2, 2]))


def test_the_default_kernel_suits_the_data():
    assert isinstance(kernel_for(None, random_bags(0, [1, 1])), Gaussian)
    assert isinstance(kernel_for(None, random_bags(0, [2, 2])), WeightedSum)
    assert isinstance(kernel_for(None, random_bags(0, [20_000, 20_000])), Summary)
