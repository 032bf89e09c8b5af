import pickle
import tracemalloc

import h5py
import numpy as np
import pytest

import milkit

TABLE = "case_id,slide_id,label\np1,s.2.b,normal\np1,s.1.a,tumor\np2,007.svs,tumor\n"
SLIDES = {"007": 2, "s.1.a": 3, "s.2.b": 1}


def write_slide(path, n, n_coords=None, width=4):
    with h5py.File(path, "w") as file:
        file["features"] = np.full((n, width), n, np.float32)
        file["coords"] = np.arange(2 * (n if n_coords is None else n_coords)).reshape(-1, 2)


@pytest.fixture
def slides(tmp_path):
    (folder := tmp_path / "slides").mkdir()
    for name, n in SLIDES.items():
        write_slide(folder / f"{name}.h5", n)
    (folder / "._007.h5").write_bytes(b"left by macOS")
    (tmp_path / "labels.csv").write_text(TABLE)
    return folder


def test_slides_join_their_labels_by_id_and_stay_on_disk(slides, tmp_path):
    data = milkit.read(slides, labels=tmp_path / "labels.csv")
    assert isinstance(data.instances, milkit.LazyInstances)
    assert list(zip(data.bag_ids, data.y, data.bag_columns["case_id"], strict=True)) == [
        ("007", "tumor", "p2"),
        ("s.1.a", "tumor", "p1"),
        ("s.2.b", "normal", "p1"),
    ]
    assert data[1].instance_columns["coords"].tolist() == [[0, 1], [2, 3], [4, 5]]
    values = pickle.loads(pickle.dumps(data)).instances[:]
    assert (values.dtype, values[:, 0].tolist()) == (np.float32, [2, 2, 3, 3, 3, 1])


def test_npy_files_of_any_number_type_are_bags(tmp_path, bags):
    np.save(tmp_path / "a.1.npy", np.array([[1, 2]], np.int16))
    np.save(tmp_path / "b.npy", np.asfortranarray([[3, 4], [5, 6]], ">f2"))
    assert bags(milkit.read(tmp_path)) == {"a.1": (None, [[1, 2]]), "b": (None, [[3, 4], [5, 6]])}


def test_all_bad_files_are_named_in_one_pass_and_skipped_only_on_request(slides):
    whole = (slides / "007.h5").read_bytes()
    (slides / "zero.h5").touch()
    (slides / "half.h5").write_bytes(whole[: len(whole) // 2])
    write_slide(slides / "empty.h5", 0)
    write_slide(slides / "narrow.h5", 2, width=3)
    np.save(slides / "pickled.npy", np.array([[{}]]))
    np.save(slides / "s.1.a.npy", np.ones((1, 4)))
    with h5py.File(slides / "linked.h5", "w") as file:
        file["features"] = h5py.ExternalLink("007.h5", "features")
    with pytest.raises(milkit.MilkitError, match="--skip-bad") as refused:
        milkit.read(slides)
    with pytest.warns(milkit.MilkitWarning) as warned:
        assert list(milkit.read(slides, skip_bad=True).bag_ids) == list(SLIDES)
    for name in "zero.h5 half.h5 empty.h5 narrow.h5 pickled.npy s.1.a.npy linked.h5".split():
        assert name in str(refused.value)
        assert name in str(warned[0].message)


def test_more_coordinates_than_feature_rows_are_refused(slides):
    write_slide(slides / "more.h5", 2, n_coords=3)
    with pytest.raises(milkit.MilkitError, match=r"more\.h5: It has 3 coordinates for 2 rows"):
        milkit.read(slides)


def test_missing_extra_and_repeated_ids_are_all_listed_and_nothing_shifts(slides, tmp_path):
    table = tmp_path / "labels.csv"
    table.write_text("slide_id,label\nghost,a\ns.1.a,b\ns.1.a,c\ns.2.b,d\n7,e\n")
    with pytest.raises(milkit.MilkitError) as refused:
        milkit.read(slides, labels=table)
    assert refused.match(r"(?s)missing.*'007'.*repeated.*'s\.1\.a'.*Extra.*'ghost'\n  '7'")
    with pytest.warns(milkit.MilkitWarning):
        data = milkit.read(slides, labels=table, skip_bad=True)
    assert (list(data.bag_ids), list(data.y), data.n_instances) == (["s.2.b"], ["d"], 1)


def test_a_label_table_needs_no_familiar_headings(read, tmp_path, refusal):
    table = tmp_path / "labels.txt"
    table.write_text("Probe;IC\nq;6,5\np;7,25\n")
    assert read("bag,a\np,1\nq,2\n", labels=table).y.tolist() == [7.25, 6.5]
    table.write_text("q,low\np,high\n")
    assert read("bag,a\np,1\nq,2\n", labels=table).y.tolist() == ["high", "low"]
    table.write_text("Probe;IC;Grade\nq;6,5;A\np;7,25;B\n")
    assert "--label-column" in refusal("bag,a\np,1\nq,2\n", labels=table)
    assert list(read("bag,a\np,1\nq,2\n", labels=table, label_column="grade").y) == ["B", "A"]


def test_a_folder_without_bags_points_to_the_one_that_has_them(slides):
    with pytest.raises(milkit.MilkitError, match=r"Did you mean .*slides"):
        milkit.read(slides.parent)


def test_a_file_that_changes_after_the_scan_is_noticed(slides):
    data = milkit.read(slides)
    write_slide(slides / "007.h5", 5)
    with pytest.raises(milkit.MilkitError, match="has changed"):
        data[0]


def test_a_folder_converts_one_bag_at_a_time(tmp_path):
    (folder := tmp_path / "bags").mkdir()
    for number in range(40):
        np.save(folder / f"{number:02}.npy", np.full((1000, 500), number, np.float32))
    tracemalloc.start()
    milkit.write(milkit.read(folder), tmp_path / "all.h5")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    data = milkit.read(tmp_path / "all.h5")
    assert data.instances[::1000, 0].tolist() == list(range(40))
    assert peak < data.instances.nbytes / 3
