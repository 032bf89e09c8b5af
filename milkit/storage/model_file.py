"""The model file, as formats/model.md specifies it."""

from os import PathLike

import numpy as np

from milkit.data.dataset import Dataset
from milkit.errors import MilkitError
from milkit.estimator import Estimator, training_of
from milkit.storage import guard
from milkit.storage.manifest import read_manifest, write_manifest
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
    with guard.open_hdf5(path, guard.MODEL) as file:
        try:
            model = Decoder(file).model(read_manifest(file))
            _try_out(model)
        except MilkitError:
            raise
        except (LookupError, AttributeError, TypeError, ValueError, RecursionError) as error:
            raise MilkitError(f"The model's parts do not fit together: {error!r}") from error
        return model


def _try_out(model: Estimator) -> None:
    """Score the average instance, which finds the mismatches that no annotation declares."""
    average = Dataset(np.zeros((1, len(training_of(model).scaling.columns))))
    for predictor in model.predictors_:
        with np.errstate(all="ignore"):
            scores = predictor.scores(average)
        if np.shape(scores) != (1,) or not np.isfinite(scores).all():
            raise MilkitError("The model's arrays do not give a finite score.")
