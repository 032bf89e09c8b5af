import pickle

import h5py
import numpy as np
import pytest
from hypothesis import given

import milkit
from milkit.testing import datasets


@given(datasets())
def test_a_dataset_round_trips_exactly(tmp_path, content_of, data):
    data.save(tmp_path / "data.h5")
    loaded = milkit.read(tmp_path / "data.h5")
    assert repr(content_of(loaded)) == repr(content_of(data))  # which tells order, and -0.0


@given(datasets(max_bags=1))
def test_a_bag_round_trips_exactly(tmp_path, content_of, data):
    data[0].save(tmp_path / "bag.h5")
    expected = milkit.Dataset.from_bags([data[0]], bag_ids=data.bag_ids)
    assert repr(content_of(milkit.read(tmp_path / "bag.h5"))) == repr(content_of(expected))


def test_the_same_data_gives_the_same_bytes_and_no_timestamp(tmp_path, detailed):
    detailed.save(tmp_path / "a.h5")
    milkit.read(tmp_path / "a.h5").save(tmp_path / "b.h5")
    assert (tmp_path / "a.h5").read_bytes() == (tmp_path / "b.h5").read_bytes()
    with h5py.File(tmp_path / "a.h5") as file:
        assert {h5py.h5g.get_objinfo(file.id, n.encode()).mtime for n in [".", *file]} == {0}


def test_the_task_outlives_the_type_of_the_labels(tmp_path):
    milkit.Dataset(np.eye(3), labels=[1.0, 2.0, 3.0], task="classification").save(tmp_path / "a.h5")
    assert milkit.read(tmp_path / "a.h5").task == "classification"


def test_a_file_from_the_spec_alone_validates_and_fits(cli, from_spec):
    path = from_spec("dataset.md")
    assert "is valid: 6 bags, 15 instances, 4 features" in cli("validate", path).stdout
    cli("fit", path, "--algo", "emdd", "-o", "model.h5")
    assert milkit.load_model("model.h5").score(milkit.read(path)) == 1


def test_a_bag_from_the_spec_alone_reads(from_spec):
    (bag,) = milkit.read(from_spec("bag.md"))
    assert (bag.bag_id, bag.label, bag.instances[2, 1]) == ("slide-1", "tumour", 10)
    assert bag.instance_columns["coords"].tolist() == [[0, 0], [0, 256], [256, 0]]


OFFSETS, VALUES, IDS = [0, 3, 5, 9, 10, 12, 15], np.arange(60).reshape(15, 4), list("abcdeé")
FACTOR = h5py.enum_dtype({"low": 1, "high": 2}, "u1")
LOGICAL = h5py.enum_dtype({"FALSE": 0, "TRUE": 1, "NA": 2}, "u1")


@pytest.mark.parametrize(
    ("name", "written", "how", "expected"),
    [
        ("instances", VALUES, {"dtype": ">f4", "compression": "gzip", "shuffle": True}, VALUES),
        ("instances", VALUES, {"dtype": "i2", "chunks": (2, 3), "scaleoffset": 0}, VALUES),
        ("instances", VALUES, {"dtype": "f2", "compression": "lzf"}, VALUES),
        ("instances", VALUES, {"chunks": (999, 4), "maxshape": (None, 4)}, VALUES),
        ("bag_offsets", OFFSETS, {"dtype": "u1"}, OFFSETS),
        ("bag_offsets", OFFSETS, {"dtype": "f8"}, OFFSETS),
        ("bag_ids", np.char.encode(IDS, "utf-8"), {}, IDS),
        ("bag_ids", IDS, {"dtype": h5py.string_dtype(), "compression": "gzip"}, IDS),
        ("bag_ids", np.arange(6.0), {}, list("012345")),
        ("labels", [1, 2] * 3, {"dtype": FACTOR}, ["low", "high"] * 3),
        ("labels", [0, 1] * 3, {"dtype": LOGICAL}, [False, True] * 3),
    ],
)
def test_every_flavour_of_a_plain_writer_reads(from_spec, replace, name, written, how, expected):
    data = milkit.read(replace(from_spec("dataset.md"), name, written, **how))
    assert getattr(data, name).tolist() == np.asarray(expected).tolist()


@pytest.mark.parametrize(
    ("name", "written", "message"),
    [
        ("instances", VALUES.T, "transposed"),
        ("instances", VALUES.ravel(), "must be a matrix"),
        ("instances", VALUES * 1j, "numbers or text"),
        ("bag_offsets", np.add(OFFSETS, 1), "must rise from 0"),
        ("bag_offsets", [0, 3.5, 5, 9, 10, 12, 15], "integers"),
        ("bag_offsets", [0, 3, 3, 9, 10, 12, 15], "'b' is empty"),
        ("bag_ids", list("abcdea"), "unique"),
        ("bag_ids", np.char.encode(IDS, "latin-1"), "not UTF-8"),
        ("bag_ids", np.zeros((6, 2)), "must be a vector"),
        ("labels", [0, 1], "2 labels where 6"),
        ("labels", np.array([1, 2, 1, 2, 1, 0], FACTOR), "missing value"),
        ("bag_columns", [1] * 6, "must be a group"),
        ("instance_columns/coords", np.zeros((16, 2)), "16 rows of the column 'coords'"),
    ],
)
def test_a_breach_of_the_spec_is_named(from_spec, replace, name, written, message):
    with pytest.raises(milkit.MilkitError, match=rf"bags\.h5.*{message}"):
        milkit.read(replace(from_spec("dataset.md"), name, written))


@pytest.mark.parametrize(
    ("ids", "message"),
    [(["a\0", "b"], "NUL"), (["a" * 4097, "b"], "4096 bytes"), (["\ud800", "b"], "Unicode")],
)
def test_text_that_would_not_come_back_is_refused(tmp_path, ids, message):
    with pytest.raises(milkit.MilkitError, match=message):
        milkit.Dataset(np.eye(2), bag_ids=ids).save(tmp_path / "a.h5")
    assert not list(tmp_path.iterdir())


def test_a_selection_that_repeats_a_bag_is_not_saved(tmp_path, detailed):
    with pytest.raises(milkit.MilkitError, match="unique"):
        detailed[[0, 0]].save(tmp_path / "a.h5")


def test_data_on_disk_outlives_its_file_but_a_worker_never_reads_another(tmp_path):
    path, values = tmp_path / "a.h5", np.random.default_rng(0).random((2000, 100))
    milkit.Dataset(values, np.arange(0, 2001, 100)).save(path)
    with milkit.use_memory("2MB"):
        data = milkit.read(path)
    assert isinstance(data.instances, milkit.LazyInstances)
    sent = pickle.dumps(data)
    assert (pickle.loads(sent).instances[:] == values).all()
    data[::-1].save(path)
    assert (data.instances[:] == values).all()
    assert (milkit.read(path)[0].instances == values[-100:]).all()
    with pytest.raises(milkit.MilkitError, match="has changed"):
        pickle.loads(sent).instances[:]
