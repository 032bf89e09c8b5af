import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

import milkit

pytestmark = pytest.mark.filterwarnings("ignore::milkit.MilkitWarning")

AWKWARD = ["=1+1", "007", "7", " a ", "1.10", "1.1", "NA", "?", "", "'", "'=a", "a,b", "a;b", 'a"b']
AWKWARD += ["a\nb", "a\r", "\\n", "<b>x</b>", "../x", "é", "e\u0301", "Total", "bag", "label", "{"]
AWKWARD += ["%", "class", "y", "bag:a", "feature:a", "id", "smiles", "-", "A", "a", "1,5"]
TEXT = st.sampled_from(AWKWARD) | st.text(st.characters(min_codepoint=1, codec="utf-8"), max_size=5)
LABELS = st.sampled_from(
    [st.integers(-3, 3), st.sampled_from(["=a", "in active", "it's"]), st.floats(0.1, 0.9), None]
)


@st.composite
def datasets(draw):
    ids = draw(st.lists(TEXT, min_size=1, max_size=4, unique=True))
    names = draw(st.lists(TEXT, min_size=1, max_size=3, unique=True))
    offsets = np.cumsum([0, *(draw(st.integers(1, 3)) for _ in ids)])
    n, label = int(offsets[-1]), draw(LABELS)
    return milkit.Dataset(
        draw(arrays(draw(st.sampled_from([np.float32, np.float64])), (n, len(names)))),
        offsets,
        None if label is None else [draw(label) for _ in ids],
        bag_ids=ids,
        feature_names=names,
        instance_ids=[draw(TEXT) for _ in range(n)],
        bag_columns={"site": [draw(TEXT) + "." for _ in ids], "age": np.arange(len(ids)) + 0.5},
        instance_columns={"coords": draw(arrays(np.int32, (n, 2)))},
        allow_missing=True,
    )


@pytest.mark.parametrize("name", ["data.csv", "data.tsv", "data.arff", "folder"])
@settings(max_examples=15)
@given(data=datasets())
def test_what_is_written_reads_back_exactly(name, data):
    with tempfile.TemporaryDirectory() as folder:
        milkit.write(data, Path(folder, name))
        back = milkit.read(Path(folder, name), allow_missing=True)
        np.testing.assert_array_equal(back.instances[:], data.instances)
    entries = ["bag_offsets", "bag_ids", "labels", "task", "feature_names"]
    if name != "data.arff":
        entries += ["instance_ids", "bag_columns", "instance_columns"]
    for entry in entries:
        np.testing.assert_equal(getattr(back, entry), getattr(data, entry), entry)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def unreadable(index):
        raise milkit.MilkitError("gone")

    data = milkit.Dataset(milkit.LazyInstances.by_bag(np.array([0, 1]), 1, float, unreadable))
    (old := tmp_path / "old.arff").write_text("old")
    for target in (old, tmp_path / "folder"):
        with pytest.raises(milkit.MilkitError, match="gone"):
            milkit.write(data, target)
    assert (list(tmp_path.iterdir()), old.read_text()) == ([old], "old")
