"""An honest estimate of how a model will do: by cross-validation, or on a test set."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from sklearn.base import clone

from milkit.configurable import check_params
from milkit.data.dataset import Dataset
from milkit.data.inputs import as_dataset, fingerprint, match_features
from milkit.data.labels import LabelCoding
from milkit.errors import MilkitError, listing, warn
from milkit.estimator import Estimator, task_of
from milkit.evaluation import tuning
from milkit.evaluation.folds import Split, group_column, make_folds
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
    data = labelled_for(model, data)
    coding = coding_for(model, data)
    if test is None:
        splits: Sequence[Split | None] = make_folds(data, folds, repeats, seed, group_by)
    else:
        _check_test(data, test, coding, group_by)
        splits = [None] * max(repeats, 1)
    run = partial(run_fold, model, data, test=test, tune=tune, group_by=group_by, seed=seed)
    trials = []
    with progress("Evaluating", len(splits)) as advance:
        for trial in map_workers(run, list(enumerate(splits)), n_jobs):
            trials.append(trial)
            advance(1)
    return summarize(trials, coding)


def labelled_for(model: Estimator, data: Dataset) -> Dataset:
    """Return the data with the task that the model will see in it, which decides how to fold it."""
    return as_dataset(data, task=task_of(model))


def coding_for(model: Estimator, data: Dataset) -> LabelCoding:
    """Return the coding that every fold will learn, or refuse the model before any is run."""
    check_params(model)
    return LabelCoding.fit(data.y, data.task or "classification", model.positive)


def summarize(trials: Sequence[Trial], coding: LabelCoding) -> Evaluation:
    """Gather the trials of one model."""
    result = Evaluation(
        {name: np.array([t.metrics[name] for t in trials]) for name in trials[0].metrics},
        np.array([trial.seconds for trial in trials]),
    )
    if coding.classes is not None:
        result.classes = coding.classes.tolist()
        result.positive = None if coding.positive is None else coding.concerns[0]
        result.confusion = np.array([trial.confusion for trial in trials]).sum(axis=0)
    return result


def _check_test(data: Dataset, test: Dataset, coding: LabelCoding, group_by: str | None) -> None:
    """Refuse a test set that cannot be judged, and warn of one that would flatter the model."""
    try:
        coding.respell(test.y)
        matched = match_features(test, data.feature_names, data.n_features)
    except MilkitError as error:
        raise MilkitError(f"In the test set: {error}") from error
    if data.n_instances == test.n_instances and fingerprint(matched) == fingerprint(data):
        warn("The test set is the training set, so these figures are optimistic.")
    if group_by is not None:
        trained, tested = (map(str, group_column(part, group_by)) for part in (data, test))
        if shared := sorted(set(trained) & set(tested)):
            warn(f"The {group_by} {listing(shared)} is in both the training and the test set.")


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
