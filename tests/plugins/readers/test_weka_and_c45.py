import io
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.io.arff import loadarff

import milkit

HEADER = """% A comment
@RELATION 'two bags'
@attribute id {007,'a, b'}
@attribute bag relational
  @attribute 'f 1' numeric
  @attribute f2 REAL
@end bag
@attribute class {no,yes}
@data
"""
ARFF = HEADER + "007,\"1,2\\n0,4.5\",yes\n'a, b','5,0',no\n"
C45 = "MUSK-1,1_1,1,2,1.\nMUSK-1,1_2,0,4.5,1. | a comment\n\nNON-2,2_1,5,0,0.\n"
NAMES = """0,1. | classes
molecule_name: MUSK-1,
  NON-2.
conformation_name: 1_1,1_2,2_1.
f1: continuous.
f2: continuous.
"""
WEKA = Path("/usr/share/java/weka.jar")


@pytest.mark.parametrize(
    "text",
    [
        ARFF,
        HEADER + '007 , "1, 2\\n0, 4.5" , yes % why\n\n"a, b","5,0",no,{1}\n',
        HEADER + "{1 \"{0 1,1 2}\\n{1 4.5}\",2 yes}\n{0 'a, b',1 '{0 5}'}\n",
    ],
    ids=["dense", "padded", "sparse"],
)
def test_relational_arff_gives_bags(read, bags, text):
    data = read(text, "data.arff")
    assert bags(data) == {"007": ("yes", [[1, 2], [0, 4.5]]), "a, b": ("no", [[5, 0]])}
    assert list(data.feature_names) == ["f 1", "f2"]


def test_a_bag_may_be_over_a_megabyte(read):
    content = "\\n".join(["1.0000000000000000000000000000000000000000000000000000000,2"] * 20_000)
    assert read(f'{HEADER}007,"{content}",yes\n', "data.arff").n_instances == 20_000


def test_flat_arff_agrees_with_scipy_and_expands_categories(read):
    text = "@relation r\n@attribute a numeric\n@attribute c {r,g}\n@attribute play {y,n}\n@data\n"
    text += "1.5,g,y\n-2e3,r,n\n?,g,n\n"
    data, oracle = read(text, "data.arff", allow_missing=True), loadarff(io.StringIO(text))[0]
    assert list(data.feature_names) == ["a", "c=r", "c=g"]
    expected = np.c_[oracle["a"], oracle["c"] == b"r", oracle["c"] == b"g"]
    np.testing.assert_array_equal(data.instances, expected)
    assert [label.encode() for label in data.y] == list(oracle["play"])


def test_a_flat_arff_groups_by_its_bag_attribute_and_keeps_strings_aside(read, bags):
    text = "@attribute atoms_bag_id {6,14}\n@attribute code string\n@attribute a real\n"
    data = read(text + "@attribute z {0,1}\n@data\n6,88,1,0\n14,99,2,1\n6,88,3,0", "data.arff")
    assert bags(data) == {"6": (0, [[1], [3]]), "14": (1, [[2]])}


def test_every_faulty_arff_row_is_named(refusal):
    rows = ['007,"1,2,3",yes', '007,"1,2",maybe', "'a, b',?,no", '007,"1,2', "{5 1}"]
    message = refusal(HEADER + "\n".join(rows), "data.arff")
    for part in ("line 10: 3 values for 2", "'maybe'", "repeated", "Empty", "never closed", "'5'"):
        assert part in message


def test_arff_with_unknown_classes_is_unlabelled(read):
    assert read(HEADER + '007,"1,2",?\n', "data.arff").labels is None


@pytest.mark.parametrize("names", [NAMES, None, "1. Title: Musk\n\nSome prose. More: of it."])
def test_c45_reads_with_names_without_them_or_with_prose(read, bags, tmp_path, names):
    if names:
        (tmp_path / "musk.names").write_text(names)
    data = read(C45, "musk.data")
    assert bags(data) == {"MUSK-1": (1, [[1, 2], [0, 4.5]]), "NON-2": (0, [[5, 0]])}
    assert list(data.instance_ids) == ["1_1", "1_2", "2_1"]
    assert (data.feature_names is not None) == (names == NAMES)


def test_c45_without_a_class_column_is_unlabelled(read, tmp_path):
    (tmp_path / "new.names").write_text(NAMES)
    data = read("m,c,1,2\n", "new.data")
    assert (data.labels, data.instances.tolist()) == (None, [[1, 2]])


EDITS = st.lists(
    st.tuples(
        st.floats(0, 1),
        st.integers(0, 12),
        st.sampled_from([*"\"'{},?%\\\n .:|@09e", "", "\\n", "relational", "@data", "@end"]),
    ),
    min_size=1,
    max_size=4,
)


def mutated(text, edits):
    for where, length, inserted in edits:
        start = int(where * len(text))
        text = text[:start] + inserted + text[start + length :]
    return text


@settings(max_examples=80)
@given(EDITS, st.booleans())
def test_mutated_text_gives_a_dataset_or_a_clear_error(read, tmp_path, edits, in_names):
    (tmp_path / "data.names").write_text(mutated(NAMES, edits) if in_names else NAMES)
    c45 = C45 if in_names else mutated(C45, edits)
    table = mutated("bag,label,a\np,1,0.5\np,1,2\nq,0,3\n", edits)
    for text, name in [(mutated(ARFF, edits), "data.arff"), (c45, "data.data"), (table, "t.csv")]:
        with suppress(milkit.MilkitError):
            assert np.isfinite(read(text, name).instances).all()


@pytest.mark.skipif(not (WEKA.exists() and shutil.which("java")), reason="needs Weka")
def test_weka_reads_our_export_and_we_read_what_it_writes_back(tmp_path, read, bags):
    ids = ["007", 'it\'s, a "b"', "50% {x}\\", "?"]
    arrays = [[[1.5, 2], [3, -4]], [[0.25, 6]], [[7, 8]], [[9, 1e-3]]]
    data = milkit.Dataset.from_bags(arrays, ["in active", "active"] * 2, bag_ids=ids)
    milkit.write(data, tmp_path / "ours.arff")
    command = ["java", "-cp", WEKA, "weka.filters.AllFilter", "-i", tmp_path / "ours.arff"]
    echoed = subprocess.run(command, capture_output=True, check=True).stdout
    assert bags(read(echoed, "theirs.arff")) == bags(data)
