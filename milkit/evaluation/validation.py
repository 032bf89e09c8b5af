"""An honest estimate of how a model will do: by cross-validation, or on a test set."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone

from milkit.configurable import check_params
from milkit.data.dataset import Dataset
from milkit.data.inputs import as_dataset
from milkit.data.labels import LabelCoding
from milkit.estimator import Estimator
from milkit.evaluation import tuning
from milkit.evaluation.folds import Split, make_folds
from milkit.evaluation.metrics import confusion
from milkit.evaluation.trial import Trial, run_trial
from milkit.progress import progress
from milkit.typing import Floats, Ints
from milkit.workers import map_workers


@dataclass
class Evaluation:
    """The result of `evaluate`.

    Attributes
    ----------
    scores
        Each metric's value in each fold; NaN where a fold leaves it undefined.
    seconds
        The time that each fold's fit took.
    classes, positive, confusion
        For classes: the bags of all folds, counted by true (rows) and predicted class (columns).
    """

    scores: dict[str, Floats]
    seconds: Floats
    classes: list[Any] | None = None
    positive: Any = None
    confusion: Ints | None = None

    @property
    def metrics(self) -> dict[str, dict[str, float | None]]:
        """Each metric's ``mean`` and ``std`` over the folds that define it."""
        defined = {name: values[~np.isnan(values)] for name, values in self.scores.items()}
        return {
            name: {
                "mean": float(values.mean()) if len(values) else None,
                "std": float(values.std(ddof=min(len(values) - 1, 1))) if len(values) else None,
            }
            for name, values in defined.items()
        }


def evaluate(
    model: Estimator,
    data: Dataset,
    *,
    folds: int = 10,
    repeats: int = 1,
    test: Dataset | None = None,
    group_by: str | None = None,
    tune: bool = False,
    seed: int = 0,
    n_jobs: int | None = None,
) -> Evaluation:
    """Cross-validate a model or, given `test`, train on `data` and judge on that.

    Parameters
    ----------
    repeats
        How often to repeat, each time with other folds and another seed for the model.
    group_by
        A bag column. Bags that share a value stay in one fold.
    tune
        Choose parameters inside each training fold.
    n_jobs
        Worker processes. Results do not depend on it.
    """
    check_params(model)
    data = labelled_for(model, data)
    coding = LabelCoding.fit(data.y, data.task or "classification", model.positive)
    splits = [None] * repeats if test else make_folds(data, folds, repeats, seed, group_by)
    run = partial(run_fold, model, data, test=test, tune=tune, group_by=group_by, seed=seed)
    trials = []
    with progress("Evaluating", len(splits)) as advance:
        for trial in map_workers(run, list(enumerate(splits)), n_jobs):
            trials.append(trial)
            advance(1)
    result = Evaluation(
        {name: np.array([t.metrics[name] for t in trials]) for name in trials[0].metrics},
        np.array([trial.seconds for trial in trials]),
    )
    if coding.classes is not None:
        result.classes = coding.classes.tolist()
        result.positive = None if coding.positive is None else coding.concerns[0]
        result.confusion = np.sum(
            [confusion(coding.classes, trial.truth, trial.predicted) for trial in trials], axis=0
        )
    return result


def labelled_for(model: Estimator, data: Dataset) -> Dataset:
    """Return the data with the task that the model is set to, which decides how to fold it."""
    return as_dataset(data, task=model.task)


def run_fold(
    model: Estimator,
    data: Dataset,
    fold: tuple[int, Split | None],
    *,
    test: Dataset | None = None,
    tune: bool = False,
    group_by: str | None = None,
    seed: int = 0,
) -> Trial:
    """Run one numbered fold. Each has a seed of its own, counted from the model's."""
    number, split = fold
    first_seed = seed if model.random_state is None else model.random_state
    seeded = clone(model).set_params(random_state=first_seed + number)
    fit = partial(tuning.tune, group_by=group_by) if tune else None
    if split is None:
        return run_trial(seeded, data, data if test is None else test, fit)
    return run_trial(seeded, data[split[0]], data[split[1]], fit)
