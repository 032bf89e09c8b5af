from dataclasses import dataclass

import numpy as np
import pytest
from sklearn.datasets import make_blobs

import milkit
from milkit_plugins.baselines import LSSVM

BOARD = milkit.generate("chessboard", rows=400)


@dataclass(kw_only=True, eq=False, repr=False)
class Fussy(LSSVM):
    """Refuses every delta below `least`."""

    least: float = 0.5

    def grid(self, data):
        return {"delta": [0.1, 1.0]}

    def learn(self, data, rng):
        if self.delta < self.least:
            raise milkit.MilkitError("Too little delta.")
        return super().learn(data, rng)


def test_tuning_finds_the_narrow_kernel_of_a_chessboard():
    model, train, test = milkit.create("svm", random_state=0), BOARD[:200], BOARD[200:]
    tuned = milkit.tune(model, train)
    assert model.kernel is None
    assert tuned.kernel.width < 1
    assert tuned.score(test) > model.fit(train).score(test) + 0.1


def test_real_labels_are_tuned_by_squared_error():
    smooth = BOARD[:60].with_labels(np.sin(BOARD.instances[:60, 0]))
    assert milkit.tune(milkit.create("lssvm"), smooth).delta < 1


def test_several_classes_are_tuned():
    points, y = make_blobs(30, centers=[[0, 0], [6, 0], [0, 6]], random_state=0)
    assert (
        milkit.tune(milkit.create("regec"), milkit.Dataset(points, labels=y)).score(points, y) == 1
    )


def test_a_setting_that_cannot_be_fitted_is_passed_over():
    assert milkit.tune(Fussy(), BOARD[:40]).delta == 1


def test_if_no_setting_can_be_fitted_the_cause_is_given():
    with pytest.raises(milkit.MilkitError, match="Too little delta"):
        milkit.tune(Fussy(least=2), BOARD[:40])


def test_an_algorithm_without_a_grid_says_so():
    with pytest.raises(milkit.MilkitError, match="no parameters to tune"):
        milkit.tune(milkit.create("trace"), BOARD)


def test_a_tuned_bag_kernel_is_saved(cli):
    milkit.read("example:musk1")[::6].save("few.h5")
    output = cli("fit", "few.h5", "--algo", "regec", "--tune", "--jobs", 1, "-o", "model.h5").stdout
    assert "kernel__width=" in output
    assert isinstance(milkit.load_model("model.h5").kernel, milkit.BagKernel)


def test_fit_names_the_chosen_features(cli):
    points = np.c_[BOARD.instances, BOARD.y + BOARD.instances[:, 0] / 9][:40]
    milkit.Dataset(points, labels=BOARD.y[:40], feature_names=["a", "b", "gene"]).save("genes.h5")
    assert (
        "best first: 'gene'" in cli("fit", "genes.h5", "--algo", "svm", "-p", "features=1").stdout
    )
