import numpy as np
import pytest
from hypothesis import given
from samples import bag_sizes, random_bags, seeds

import milkit
from milkit.data import dataset
from milkit.data.scaling import Scaling


@given(seeds, bag_sizes)
def test_blockwise_moments_match_numpy_around_missing_values(monkeypatch, seed, sizes):
    monkeypatch.setattr(dataset, "_BLOCK_VALUES", 12)
    data = random_bags(seed, [*sizes, 3])
    data.instances[:] = data.instances * 1e3 + 1e6
    holes = np.random.default_rng(seed).random((data.n_instances - 2, 3)) < 0.3
    data.instances[:-2][holes] = np.nan
    scaling = Scaling.fit(data, standardize=True, impute=True)
    np.testing.assert_allclose(scaling.mean, np.nanmean(data.instances, axis=0))
    np.testing.assert_allclose(scaling.scale, np.nanstd(data.instances, axis=0))
    assert (scaling(data.instances)[np.isnan(data.instances)] == 0).all()


def test_a_constant_column_is_dropped_whatever_its_value():
    table = milkit.Dataset(np.column_stack([np.full(30_000, 0.1), np.arange(30_000)]))
    assert Scaling.fit(table, standardize=True, impute=False).columns.tolist() == [1]


def test_a_value_too_large_to_square_is_refused():
    with pytest.raises(milkit.MilkitError, match="Bag '1' has a value beyond"):
        Scaling.fit(milkit.Dataset([[1.0], [1e200]]), standardize=True, impute=False)
