"""R and h5dump against the specifications' own examples and milkit's files."""

import re
import shutil
import subprocess

import numpy as np
import pytest
from pages import code_blocks

import milkit


def run(*command):
    result = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert result.returncode == 0, result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def r():
    probe = ["Rscript", "-e", "library(hdf5r)"]
    if not shutil.which("Rscript") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("R with hdf5r is not installed")
    return lambda code: run("Rscript", "-e", f"library(hdf5r)\n{code}")


@pytest.fixture
def examples(root, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda page: [c for kind, _, c in code_blocks(root / "formats" / page) if kind == "r"]


def test_a_dataset_written_by_r_validates_and_fits(r, examples, cli):
    r(examples("dataset.md")[0])
    data = milkit.read("bags.h5")
    assert data.instances == pytest.approx(np.sin(np.arange(1, 61)).reshape(4, 15).T)
    assert data.labels.tolist() == ["active", "inactive"] * 3
    assert "is valid: 6 bags, 15 instances, 4 features" in cli("validate", "bags.h5").stdout
    assert re.search(r"Positive class: +active", cli("fit", "bags.h5", "--algo", "emdd").stdout)


@pytest.mark.parametrize(
    ("labels", "expected"),
    [("rep(c(TRUE, FALSE), 3)", [True, False] * 3), ("rep(c(1, 0), 3)", [1, 0] * 3)],
)
def test_r_logicals_and_doubles_are_classes(r, examples, labels, expected):
    r(re.sub(r"factor\(.*", labels, examples("dataset.md")[0]))
    data = milkit.read("bags.h5")
    assert (data.labels.tolist(), data.task) == (expected, "classification")


def test_a_matrix_that_r_did_not_transpose_is_named(r, examples):
    r(examples("dataset.md")[0].replace("t(instances)", "instances"))
    with pytest.raises(milkit.MilkitError, match="transposed"):
        milkit.read("bags.h5")


def test_a_bag_written_by_r_reads(r, examples):
    r(examples("bag.md")[0])
    (bag,) = milkit.read("slide-1.h5")
    assert (bag.bag_id, bag.label) == ("slide-1", "tumour")
    assert bag.instances.tolist() == np.arange(1, 13).reshape(3, 4).tolist()
    assert bag.instance_columns["coords"].tolist() == [[0, 0], [0, 256], [256, 0]]


@pytest.fixture
def ours(examples):
    values = np.arange(6).reshape(3, 2) / 2
    data = milkit.Dataset(values, [0, 2, 3], ["yes", "no"], bag_ids=["007", "second"])
    data.save("bags.h5")
    milkit.save_model(milkit.create("emdd").fit(data), "concept.h5")


def test_r_reads_our_files(r, examples, ours):
    assert r(examples("dataset.md")[1] + "cat(instances[3, ], bag)") == "2 2.5 007 007 second"
    assert '"name": "emdd"' in r(examples("model.md")[0] + "cat(manifest)")


@pytest.mark.skipif(not shutil.which("h5dump"), reason="h5dump is not installed")
def test_h5dump_reads_our_files(ours):
    dump = run("h5dump", "bags.h5")
    assert all(part in dump for part in ('"milkit.dataset"', '"second"', "(2,0): 2, 2.5"))
    assert 'DATASET "manifest"' in run("h5dump", "concept.h5")
