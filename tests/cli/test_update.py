from pathlib import Path

import pytest

import milkit


@pytest.fixture
def batches(cli):
    board = milkit.generate("chessboard", rows=300, squares=2)
    board[:30].save("old.h5")
    board[30:].save("new.h5")
    cli("fit", "old.h5", "--algo", "iregec", "-o", "model.h5")
    Path("old.h5").unlink()
    return board[30:]


def test_update_replaces_the_model_without_the_old_data(cli, batches):
    before = milkit.load_model("model.h5").score(batches)
    assert "of 300 training bags" in cli("update", "model.h5", "new.h5").stdout
    assert milkit.load_model("model.h5").score(batches) > before


def test_another_output_leaves_the_old_model(cli, batches):
    before = Path("model.h5").read_bytes()
    cli("update", "model.h5", "new.h5", "-o", "next.h5")
    assert Path("model.h5").read_bytes() == before
    assert milkit.load_model("next.h5").predictors_[0].n_seen == 300


@pytest.mark.parametrize(
    ("instances", "details", "message"),
    [
        ([[0, 1]], {"labels": [7]}, "not among the classes"),
        ([[0, 1, 2]], {"labels": [1]}, "takes 2 features"),
        ([[0, 1]], {}, "no labels"),
        ([[0, 1], [1, 1]], {"labels": [1], "bag_offsets": [0, 2]}, "hold several"),
    ],
)
def test_a_failed_update_leaves_the_old_model_intact(cli, batches, instances, details, message):
    milkit.Dataset(instances, **details).save("bad.h5")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert message in cli("update", "model.h5", "bad.h5", fails=True).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_new_data_is_never_overwritten(cli, batches):
    assert "also an input" in cli("update", "model.h5", "new.h5", "-o", "new.h5", fails=True).stderr


def test_an_algorithm_that_cannot_be_updated_says_so(cli, batches):
    cli("fit", "new.h5", "--algo", "svm", "-o", "svm.h5")
    assert "Fit it again" in cli("update", "svm.h5", "new.h5", fails=True).stderr
