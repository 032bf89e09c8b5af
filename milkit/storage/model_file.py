"""The model file, as formats/model.md specifies it."""

from os import PathLike

import numpy as np

from milkit.data.dataset import Dataset
from milkit.errors import MilkitError
from milkit.estimator import Estimator, training_of
from milkit.storage import guard
from milkit.storage.manifest import open_model, write_manifest
from milkit.storage.model_decoding import Decoder
from milkit.storage.model_encoding import Encoder
from milkit.storage.writing import create_file


def save_model(model: Estimator, path: str | PathLike[str]) -> None:
    """Write a fitted model, atomically, as arrays and JSON."""
    if not isinstance(model, Estimator):
        raise MilkitError(f"Only milkit's estimators can be saved, not a {type(model).__name__}.")
    with create_file(path, guard.MODEL) as file:
        write_manifest(file, Encoder(file).manifest(model))


def load_model(path: str | PathLike[str]) -> Estimator:
    """Read a model. No code from the file runs."""
    with open_model(path) as (file, manifest):
        model = Decoder(file).model(manifest)
        _try_out(model)
    return model


def _try_out(model: Estimator) -> None:
    """Score one ordinary instance, which finds the mismatches that no annotation declares."""
    width = len(training_of(model).scaling.columns)
    ordinary = Dataset(np.random.default_rng(0).standard_normal((1, width)))
    for predictor in model.predictors_:
        with np.errstate(all="ignore"):
            scores = predictor.scores(ordinary)
        if np.shape(scores) != (1,) or np.isnan(scores).any():
            raise MilkitError("The model's arrays do not give a score.")
