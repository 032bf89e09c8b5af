from pathlib import Path

import numpy as np
import pytest

import milkit

TARGETS = ["out.h5", "out.csv", "out.arff", "out"]


@pytest.mark.parametrize("target", TARGETS)
def test_generate_writes_every_format(cli, target):
    cli("generate", "planted", "-o", target)
    data, expected = milkit.read(target), milkit.read("example:planted")
    assert np.array_equal(data.instances[:], expected.instances)
    assert np.array_equal(data.y, expected.y)


@pytest.mark.parametrize("target", TARGETS)
def test_missing_values_stay_missing_with_a_warning(cli, target):
    Path("data.csv").write_text("bag,label,a,b\np,1,?,2\nq,0,3,4\n")
    assert "--impute mean" in cli("convert", "data.csv", target).stderr
    values = milkit.read(target, allow_missing=True).instances[:]
    np.testing.assert_array_equal(values, [[np.nan, 2], [3, 4]])


@pytest.mark.parametrize(
    ("target", "cause"),
    [("data.csv", "also an input"), ("out.mat", "'.arff'"), (".", "exists"), ("no/a.csv", "exist")],
)
def test_a_target_that_would_lose_data_or_cannot_be_written_is_refused(cli, target, cause):
    Path("data.csv").write_text("bag,label,a\np,1,2\n")
    assert cause in cli("convert", "data.csv", target, fails=True).stderr
    assert [path.name for path in Path().iterdir()] == ["data.csv"]


def test_a_feature_of_any_format_can_be_ignored(cli):
    cli("convert", "example:musk1", "out.h5", "--ignore-column", 1, "--ignore-column", 166)
    expected = milkit.read("example:musk1").instances[:, 1:-1]
    assert np.array_equal(milkit.read("out.h5").instances, expected)


def test_one_bag_file_reads_as_a_dataset(cli):
    milkit.read("example:musk1")[0].save("one.h5")
    assert milkit.read("one.h5").bag_sizes.tolist() == [4]
