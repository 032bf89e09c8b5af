"""The laws of an initializer."""

import pickle
import random
from unittest import mock

import numpy as np

from milkit.components import Initializer
from milkit.data.dataset import Dataset
from milkit.testing.laws import Case, Law, require, require_same, require_untouched, show
from milkit.testing.strategies import SEEDS, training_sets


def gives_rows(initializer: Initializer, data: Dataset, seed: int) -> None:
    """It returns distinct rows of the instances."""
    rows = initializer.checked(data, np.random.default_rng(seed))
    require(len(set(rows)) == len(rows), f"A row is repeated: {show(rows)}")


def uses_its_rng(initializer: Initializer, data: Dataset, seed: int) -> None:
    """It draws on its rng, and on nothing else, for randomness."""
    rng, twin = np.random.default_rng(seed), np.random.default_rng(seed)
    shared, given = _global_state(), pickle.dumps(rng)
    with mock.patch("numpy.random.default_rng", wraps=np.random.default_rng) as own:
        rows = initializer.checked(data, rng)
    require(_global_state() == shared, "It drew on a global generator. Use the rng it is given.")
    require(
        pickle.dumps(rng) != given or all(rng in call.args for call in own.call_args_list),
        "It made a generator of its own and ignored the rng it is given, so --seed has no effect.",
    )
    require_same(initializer.checked(data, twin), rows, "One seed gave two sets of rows")


def leaves_the_data(initializer: Initializer, data: Dataset, seed: int) -> None:
    """It leaves the data as it was."""
    require_untouched(lambda given: initializer(given, np.random.default_rng(seed)), data)


def _global_state() -> bytes:
    return pickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002


def _examples(initializer: Initializer) -> list[Case]:
    return [{"data": training_sets(), "seed": SEEDS}]


LAWS = [Law(test, _examples) for test in (gives_rows, uses_its_rng, leaves_the_data)]
