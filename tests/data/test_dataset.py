import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from samples import bag_sizes, random_bags, seeds

import milkit
from milkit import Dataset, MilkitError
from milkit.data import dataset, lazy


@pytest.fixture(autouse=True)
def tiny_blocks(monkeypatch):
    monkeypatch.setattr(dataset, "_BLOCK_VALUES", 12)
    monkeypatch.setattr(lazy, "_GAP_BYTES", 24)


def lazily(data):
    load = [bag.instances for bag in data].__getitem__
    instances = milkit.LazyInstances.by_bag(data.bag_offsets, data.n_features, float, load)
    return Dataset(instances, data.bag_offsets, data.labels)


@given(seeds, bag_sizes, st.booleans(), st.data())
def test_selecting_bags_keeps_each_with_its_own_label_and_id(seed, sizes, is_lazy, draw):
    data = random_bags(seed, sizes, real=True)
    picks = draw.draw(st.lists(st.integers(-len(data), len(data) - 1), min_size=1))
    chosen = (lazily(data) if is_lazy else data)[picks]
    for bag, pick in zip(pickle.loads(pickle.dumps(chosen)), picks, strict=True):
        np.testing.assert_array_equal(bag.instances, data[pick].instances)
        assert (bag.bag_id, bag.label) == (data.bag_ids[pick], data.labels[pick])


@given(seeds, bag_sizes, st.booleans())
def test_blocks_are_whole_bags_that_make_up_the_data(seed, sizes, is_lazy):
    data = random_bags(seed, sizes)
    blocks = list((lazily(data) if is_lazy else data).transformed(np.negative).blocks())
    np.testing.assert_array_equal(np.vstack([b.instances for b in blocks]), -data.instances)
    assert np.concatenate([block.bag_sizes for block in blocks]).tolist() == sizes


@pytest.mark.parametrize("key", [3, -1, slice(2, 9, 3), [7, 0, 7], (slice(1, 4), 2), (2, 1), []])
def test_lazy_instances_index_like_an_array(key):
    data = random_bags(0, [4, 1, 5])
    np.testing.assert_array_equal(lazily(data).instances[key], data.instances[key])


def test_lazy_instances_refuse_to_outgrow_the_budget():
    with milkit.use_memory(100), pytest.raises(MilkitError, match="block by block"):
        np.asarray(lazily(random_bags(0, [4, 5])).instances)


def test_a_dataset_is_rebuilt_from_its_bags():
    data = Dataset(
        np.eye(3), [0, 1, 3], ["a", "b"], bag_ids=["x", "y"], instance_columns={"at": [4, 5, 6]}
    )
    again = Dataset.from_bags(data)
    assert (again.bag_ids.tolist(), again.labels.tolist()) == (["x", "y"], ["a", "b"])
    assert again.instance_columns["at"].tolist() == [4, 5, 6]


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Dataset.from_bags([[[1, 2]], [[3, 4], [5, np.inf]]]), "Bag '1', row 2, column 2"),
        (lambda: Dataset.from_bags([[[1]], np.empty((0, 1))]), "Bag 1 must not be empty"),
        (lambda: Dataset(np.eye(2), [0, 2, 2]), "Bag '1' is empty"),
        (lambda: Dataset.from_bags([[[1]], [[1, 2]]]), "Bag 1 has 2 features"),
        (lambda: Dataset.from_bags([]), "no bags"),
        (lambda: Dataset(np.eye(2), [0, 3]), "must rise from 0"),
        (lambda: Dataset(np.eye(2), labels=[1]), "1 labels where 2"),
        (lambda: Dataset(np.eye(2), labels=["a", None]), "missing or not finite in bag '1'"),
        (lambda: Dataset(np.eye(2), bag_ids=["a", "a"]), "repeat: 'a'"),
        (lambda: Dataset([["a"]]), "real numbers"),
    ],
)
def test_malformed_data_is_refused_with_its_place(build, message):
    with pytest.raises(MilkitError, match=message):
        build()
