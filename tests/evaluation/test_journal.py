import numpy as np
import pytest
from bag_means import BagMeans

import milkit


@pytest.fixture
def run(data, fits, tmp_path):
    """Compare one model with a journal, and return how many fits that took, and the result."""

    def run(model=None, data=data, **plan):
        fits.clear()
        plan = {"folds": 3, "resume": tmp_path / "journal"} | plan
        result = milkit.compare({"a": model or BagMeans()}, data, **plan).results["data"]["a"]
        return len(fits), result

    return run


def test_an_interrupted_run_resumes_to_the_same_result(run, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(BagMeans, "interrupt_at", 2)
        with pytest.raises(KeyboardInterrupt):
            run()
    (fitted, resumed), (_, fresh) = run(), run(resume=None)
    assert fitted == 1
    np.testing.assert_equal((resumed.scores, resumed.confusion), (fresh.scores, fresh.confusion))


def test_a_line_cut_short_costs_only_its_fold(run, tmp_path):
    run()
    (tmp_path / "journal").write_bytes((tmp_path / "journal").read_bytes()[:-9])
    assert [run()[0], run()[0]] == [1, 0]


def test_more_repeats_or_other_threads_reuse_what_is_done(run):
    assert [run()[0], run(repeats=2)[0], run(BagMeans(n_jobs=2))[0]] == [3, 3, 0]


def test_nothing_is_reused_for_other_data_labels_settings_or_seeds(run, data):
    def changed(instances=data.instances, offsets=data.bag_offsets, labels=data.y):
        return milkit.Dataset(instances.astype(np.float64), offsets, labels)

    nudged, offsets = data.instances.astype(np.float64), data.bag_offsets.copy()
    nudged[0, 0] += 1e-12  # too little for float32 to hold
    offsets[1] += 1
    variations = [
        {"data": changed()},
        {"data": changed(instances=nudged)},
        {"data": changed(offsets=offsets)},
        {"data": changed(labels=1 - data.y)},
        {"model": BagMeans()},
        {"model": BagMeans(ridge=2.0)},
        {"model": BagMeans(positive=0)},
        {"model": BagMeans(random_state=7)},
        {"seed": 1},
    ]
    assert [run(**variation)[0] for variation in variations] == [3] * len(variations)
    assert run(folds=4)[0] == 4
    assert run(tune=True)[0] > 3
    with milkit.use_memory("1GB"):
        assert run()[0] == 3


def test_editing_a_plugin_s_source_discards_its_folds(run, tmp_path, monkeypatch):
    source = tmp_path / "plugin.py"
    monkeypatch.setattr("bag_means.__file__", str(source))
    fitted = []
    for text in ("one", "one", "two"):
        source.write_text(text)
        fitted.append(run()[0])
    assert fitted == [3, 0, 3]


def test_a_file_that_is_not_a_journal_is_left_as_it_is(run, tmp_path):
    (tmp_path / "journal").write_text("bag,label\n")
    with pytest.raises(milkit.MilkitError, match="not a comparison's journal"):
        run()
    assert (tmp_path / "journal").read_text() == "bag,label\n"
