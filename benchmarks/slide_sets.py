"""The data sets of the ReGEC slides, split at the slides' sizes."""

import warnings
from functools import cache

import numpy as np
from common import DATA
from sklearn.model_selection import StratifiedKFold

import milkit

SPLITS = 10
# Training rows of the sets that are split at random. The rest are cross-validated.
TRAINING_ROWS = {
    "banana": 400,
    "breast_cancer": 200,
    "pima": 468,
    "german": 700,
    "thyroid": 140,
    "heart": 170,
    "waveform": 400,
    "flare_solar": 666,
    "titanic": 150,
}
THIRTEEN = [*TRAINING_ROWS, "haberman", "bupa", "votes", "wpbc60"]


@cache
def read_table(name):
    with warnings.catch_warnings(action="ignore", category=milkit.MilkitWarning):  # no bag column
        return milkit.read(DATA / "tables" / f"{name}.csv")


def split(name, number, folds=False):
    """Return the training and test rows of one seeded split, or of one of ten folds."""
    data = read_table(name)
    if name in TRAINING_ROWS and not folds:
        order = np.random.default_rng(number).permutation(len(data))
        train, test = np.split(order, [TRAINING_ROWS[name]])
    else:
        splitter = StratifiedKFold(SPLITS, shuffle=True, random_state=number // SPLITS)
        train, test = list(splitter.split(data.y, data.y))[number % SPLITS]
    return data[train], data[test]
