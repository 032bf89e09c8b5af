"""Several models on several data sets, on identical folds and seeds."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from os import PathLike
from typing import Any

import joblib
import numpy as np
from scipy.special import stdtr

from milkit.configurable import check_params
from milkit.data.dataset import Dataset
from milkit.errors import MilkitError, unknown, warn
from milkit.estimator import Estimator
from milkit.evaluation.folds import Split, make_folds
from milkit.evaluation.journal import Journal, data_digest, model_digest
from milkit.evaluation.trial import Trial
from milkit.evaluation.validation import Evaluation, coding_for, labelled_for, run_fold, summarize
from milkit.progress import progress
from milkit.threads import count_jobs
from milkit.typing import Floats
from milkit.workers import map_workers

_METRICS = ("accuracy", "auc", "mse", "rmse", "spearman")


@dataclass
class Comparison:
    """The result of `compare`.

    Attributes
    ----------
    results
        ``results[data][model]`` is an `Evaluation` or, if the model failed there, the reason.
    """

    results: dict[str, dict[str, Evaluation | str]] = field(default_factory=dict)
    _test_ratios: dict[str, float] = field(default_factory=dict, repr=False)

    def rows(self, metric: str | None = None) -> list[dict[str, Any]]:
        """Return one record for each data set and model, as ``milkit compare`` writes to CSV.

        Each model is tested against the first that did not fail, on `metric`. Where that is None
        or does not suit the labels, it is accuracy for classes and MSE for real labels.
        """
        if metric not in (None, *_METRICS):
            raise unknown("metric", str(metric), _METRICS)
        rows = []
        for data, results in self.results.items():
            finished = {name: r for name, r in results.items() if isinstance(r, Evaluation)}
            for name, result in results.items():
                row: dict[str, Any] = {"data": data, "algorithm": name}
                rows.append(row)
                if isinstance(result, str):
                    row["error"] = result
                    continue
                for measure, found in result.metrics.items():
                    row |= {measure: found["mean"], f"{measure}_std": found["std"]}
                row["seconds"] = float(result.seconds.mean())
                if name != (baseline := next(iter(finished))):
                    tested = metric if metric in result.scores else next(iter(result.scores))
                    gaps = result.scores[tested] - finished[baseline].scores[tested]
                    difference, p = corrected_t_test(gaps, self._test_ratios[data])
                    row |= {
                        "baseline": baseline,
                        "metric": tested,
                        "difference": difference,
                        "p": p,
                    }
        return rows


def corrected_t_test(gaps: Floats, test_ratio: float) -> tuple[float | None, float | None]:
    """Return the mean of paired differences, and its two-sided p-value.

    Folds share training bags, so their scores are correlated. Nadeau and Bengio's correction
    adds `test_ratio`, the size of a test part over that of a training part, to the usual 1/n.
    """
    gaps = gaps[~np.isnan(gaps)]
    if len(gaps) < 2:
        return None, None
    mean, error = float(gaps.mean()), np.sqrt((1 / len(gaps) + test_ratio) * gaps.var(ddof=1))
    if error == 0:
        return mean, float(mean == 0)
    return mean, float(2 * stdtr(len(gaps) - 1, -abs(mean) / error))


def compare(
    models: Mapping[str, Estimator] | Sequence[str],
    data: Mapping[str, Dataset] | Dataset,
    *,
    folds: int = 10,
    repeats: int = 1,
    group_by: str | None = None,
    tune: bool = False,
    seed: int = 0,
    n_jobs: int | None = None,
    resume: str | PathLike[str] | None = None,
) -> Comparison:
    """Cross-validate each model on each data set, exactly as `evaluate` would.

    A model that fails is reported, by a warning and in the result, and the others go on.

    Parameters
    ----------
    models
        Estimators by title, or spellings such as ``"emdd:e_step=softmax"``.
    data
        Datasets by title, or one Dataset.
    tune
        Choose parameters inside each training fold, for the models that have any to choose.
    resume
        A file in which to keep each finished fold. Folds that it holds are not run again.
    """
    if not isinstance(models, Mapping):
        models = {spelling: Estimator.resolve(spelling) for spelling in models}
    if not models:
        raise MilkitError("There are no models to compare.")
    for model in models.values():
        check_params(model)
    count_jobs(n_jobs or 1)
    contests = [
        _Contest.plan(title, dataset, list(models.values()), folds, repeats, seed, group_by)
        for title, dataset in (data if isinstance(data, Mapping) else {"data": data}).items()
    ]
    journal = None if resume is None else Journal(resume)
    comparison = Comparison()
    with progress("Comparing", len(models) * sum(len(c.splits) for c in contests)) as advance:
        for contest in contests:
            results = comparison.results[contest.title] = {}
            comparison._test_ratios[contest.title] = contest.test_ratio
            for name, model in models.items():
                try:
                    results[name] = contest.run(model, tune, n_jobs, journal, advance)
                except Exception as error:  # a plugin's bug, or a worker that died
                    results[name] = str(error) if isinstance(error, MilkitError) else repr(error)
                    warn(f"{name} failed on {contest.title}: {results[name]}")
    return comparison


@dataclass
class _Contest:
    """One data set, and the folds and seed that every model meets on it."""

    title: str
    data: Dataset
    splits: list[Split]
    seed: int
    group_by: str | None

    @classmethod
    def plan(
        cls,
        title: str,
        data: Dataset,
        models: list[Estimator],
        folds: int,
        repeats: int,
        seed: int,
        group_by: str | None,
    ) -> "_Contest":
        try:
            if len({model.task for model in models}) == 1 and models[0].task:
                data = labelled_for(models[0], data)
            return cls(
                title, data, make_folds(data, folds, repeats, seed, group_by), seed, group_by
            )
        except MilkitError as error:
            raise MilkitError(f"{title}: {error}") from error

    @property
    def test_ratio(self) -> float:
        trained, tested = np.sum([(len(train), len(test)) for train, test in self.splits], axis=0)
        return float(tested / trained)

    @cached_property
    def digest(self) -> str:
        return str(joblib.hash([data_digest(self.data), self.seed, self.group_by]))

    def run(
        self,
        model: Estimator,
        tune: bool,
        n_jobs: int | None,
        journal: Journal | None,
        advance: Callable[[int], None],
    ) -> Evaluation:
        if (task := labelled_for(model, self.data).task) != self.data.task:
            raise MilkitError(f"It does {task}, and these labels are read for {self.data.task}.")
        coding, folds = coding_for(model, self.data), list(enumerate(self.splits))
        tune = tune and bool(model.grid(self.data))
        known: dict[str, Trial] = journal.trials if journal else {}
        context = [self.digest, model_digest(model), tune] if journal else []
        keys = [joblib.hash([context, fold]) for fold in folds]
        waiting = {key: fold for key, fold in zip(keys, folds, strict=True) if key not in known}
        advance(len(folds) - len(waiting))
        run = partial(run_fold, model, self.data, tune=tune, group_by=self.group_by, seed=self.seed)
        record = journal.add if journal else known.__setitem__
        for key, trial in zip(waiting, map_workers(run, [*waiting.values()], n_jobs), strict=True):
            record(key, trial)
            advance(1)
        return summarize([known[key] for key in keys], coding)
