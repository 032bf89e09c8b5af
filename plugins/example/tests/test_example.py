import numpy as np
import pytest
from milkit_example.cauchy import Cauchy
from milkit_example.condense import Condense
from milkit_example.farthest import Farthest
from milkit_example.key_logistic import KeyLogistic
from milkit_example.rprop import Rprop
from milkit_example.sparsemax import Sparsemax

import milkit.testing


@pytest.mark.parametrize("plugin", [Farthest, Sparsemax, Rprop, Cauchy, Condense, KeyLogistic])
def test_it_keeps_its_contract(plugin):
    milkit.testing.check(plugin)


def test_sparsemax_gives_low_scores_no_weight():
    weights = Sparsemax(temperature=1).weigh(np.array([0.5, -3.0, 1.0]))
    assert weights == pytest.approx([0.25, 0, 0.75])


def test_key_logistic_predicts_musk_molecules_that_it_has_not_seen():
    data = milkit.read("example:musk1")
    assert KeyLogistic(random_state=0).fit(data[::2]).score(data[1::2]) > 0.7
