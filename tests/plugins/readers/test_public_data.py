import numpy as np
import pytest

import milkit

SIZES = {
    "clean1.data": (92, 47, 476, 166),
    "clean2.data": (102, 39, 6598, 166),
    "elephant.mat": (200, 100, 1391, 230),
    "fox.mat": (200, 100, 1320, 230),
    "tiger.mat": (200, 100, 1220, 230),
    "mutagenesis3_atoms.arff": (188, 125, 1618, 10),
    "Thioredoxin.arff": (193, 25, 26611, 8),
}


@pytest.mark.parametrize(("name", "sizes"), SIZES.items())
def test_the_classic_sets_have_their_published_sizes(public_data, name, sizes):
    data = milkit.read(public_data / "bags" / name)
    assert (len(data), (data.y == 1).sum(), data.n_instances, data.n_features) == sizes


@pytest.mark.parametrize(
    ("name", "options", "positive"),
    [
        ("musk1.arff", {}, 1),
        ("musk1_prtools.mat", {}, "positive"),
        ("musk1_headerless.csv", {"label_column": 1, "bag_column": 2}, 1),
    ],
)
def test_musk1_is_the_same_in_every_format(public_data, name, options, positive):
    original = milkit.read(public_data / "bags" / "clean1.data")
    data = milkit.read(public_data / "bags" / name, **options)
    assert np.array_equal(data.instances, original.instances)
    assert np.array_equal(data.bag_offsets, original.bag_offsets)
    assert np.array_equal(data.y == positive, original.y == 1)


@pytest.mark.filterwarnings("ignore:.*each row is a bag")
def test_every_public_table_agrees_with_numpy(public_data):
    paths = [*public_data.glob("tables/*.csv"), *public_data.glob("affinity/*.csv")]
    assert paths
    for path in paths:
        data, header = milkit.read(path), path.read_text().partition("\n")[0].split(",")
        columns = [c for c, name in enumerate(header) if name not in ("bag", "label")]
        expected = np.loadtxt(path, delimiter=",", skiprows=1, usecols=columns)
        assert np.array_equal(data.instances, expected), path
        assert data.task == ("regression" if "bag" in header else "classification")
