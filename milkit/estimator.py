"""What every algorithm shares: input checks, labels, scaling, seeds and threads."""

import dataclasses
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Literal, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import ClassifierTags, RegressorTags

from milkit.configurable import Configurable, check_params, title
from milkit.data.dataset import Dataset
from milkit.data.inputs import as_dataset, fingerprint, match_features
from milkit.data.labels import LabelCoding
from milkit.data.scaling import Scaling, check_values
from milkit.errors import MilkitError, warn
from milkit.predictor import Findings, Predictor
from milkit.threads import use_threads
from milkit.typing import Array, Floats, Task


class _NotFitted(MilkitError, NotFittedError):  # type: ignore[misc]
    """Caught by handlers of either library."""


@dataclass
class Training:
    """What a model remembers of its training data, apart from what the algorithm learnt."""

    n_features: int
    feature_names: Array | None
    scaling: Scaling
    coding: LabelCoding
    seed: int
    data_hashes: list[str]
    reader: str | None

    def name_of(self, column: int) -> str:
        """Return a feature's name or, where features have none, its position from 1."""
        names = self.feature_names
        return f"feature {column + 1}" if names is None else str(names[column])


@dataclass(kw_only=True, eq=False, repr=False)
class Estimator(Configurable, BaseEstimator, ABC):  # type: ignore[misc]
    """The base of every algorithm, and a scikit-learn estimator.

    A subclass is a dataclass that sets `name` and `predictor`, and implements `learn`. Wherever a
    method takes ``X``, that is a Dataset, a list of (instances, features) arrays, or a table.

    Parameters
    ----------
    random_state
        The seed. With None, one is drawn, and stored in the model.
    n_jobs
        Threads; -1 for every core. Results do not depend on it.
    task
        Whether labels are classes or real values; by default, as the data says.
    positive
        Which of two classes the key instances indicate; by default, told from their spelling.
    standardize
        Scale each feature to unit variance. Features are centred in any case.
    impute
        With "mean", a missing value becomes the mean of the training instances.

    Attributes
    ----------
    predictors_
        What `learn` returned: one predictor, or one for each of more than two classes.
    """

    kind = "algorithm"
    predictor: ClassVar[type[Predictor]]
    tasks: ClassVar[tuple[Task, ...]] = ("classification", "regression")

    random_state: int | None = None
    n_jobs: int | None = None
    task: Task | None = None
    positive: Any = None
    standardize: bool = True
    impute: Literal["mean"] | None = None

    @abstractmethod
    def learn(self, data: Dataset, rng: np.random.Generator) -> Predictor:
        """Learn from standardised data, labelled 0 or 1 for classes, or from 0 to 1."""

    def relearn(self, known: Any, data: Dataset, rng: np.random.Generator) -> Predictor:
        """Return the predictor `known`, improved by new data. Implement it for `partial_fit`."""
        raise MilkitError(
            f"{self.name!r} cannot learn from new data alone. Fit it again on all the data."
        )

    def grid(self, data: Dataset) -> dict[str, Sequence[Any]]:
        """Return the parameter values that tuning tries on data like this."""
        return {}

    def fit(self, X: Any, y: Any = None) -> Self:
        """Learn from labelled bags. `y` may be left out if `X` is a labelled Dataset."""
        check_params(self)
        data = as_dataset(X, y, task_of(self))
        coding = LabelCoding.fit(data.y, data.task or "classification", self.positive)
        if coding.task not in self.tasks:
            raise MilkitError(f"{self.name!r} cannot do {coding.task}. The algorithm 'auto' can.")
        with use_threads(self.n_jobs):
            scaling = Scaling.fit(data, standardize=self.standardize, impute=bool(self.impute))
            seed, hashes = self._seed(), [fingerprint(data)]
            training = Training(
                data.n_features, data.feature_names, scaling, coding, seed, hashes, data.reader
            )
            predictors = [self.learn(*problem) for problem in _problems(data, training)]
        self._training, self.predictors_ = training, predictors
        return self

    def partial_fit(self, X: Any, y: Any = None, classes: Any = None) -> Self:
        """Learn from further bags, keeping the scaling and classes of the first ones.

        `classes` is scikit-learn's argument, and is not used: the first bags must hold every class.
        """
        if not self.__sklearn_is_fitted__():
            return self.fit(X, y)
        check_params(self)
        with use_threads(self.n_jobs):
            data = self._matched(as_dataset(X, y))
            hashes = [*self._training.data_hashes, fingerprint(data)]
            training = dataclasses.replace(self._training, data_hashes=hashes)
            pairs = zip(self.predictors_, _problems(data, training), strict=True)
            predictors = [self.relearn(known, *problem) for known, problem in pairs]
        self._training, self.predictors_ = training, predictors
        return self

    def predict(self, X: Any) -> Array:
        """Return each bag's label, spelt and scaled as in training."""
        return training_of(self).coding.decide(self.bag_scores(X))

    def bag_scores(self, X: Any) -> Floats:
        """Score each bag: above 0 for the positive class, one column a class, or the real label."""
        scores = self._scores(X, lambda predictor, data: predictor.scores(data))
        if len(scores) > 2 and (scores == scores[0]).all():
            warn("The model gives every bag the same score, so it cannot tell them apart.")
        return scores

    def decision_function(self, X: Any) -> Floats:
        """Return `bag_scores`, signed as scikit-learn expects: above 0 for ``classes_[1]``."""
        return self.bag_scores(X) * (-1 if training_of(self).coding.positive == 0 else 1)

    def instance_scores(self, X: Any) -> Floats:
        """Score each instance, as `bag_scores` does each bag. A bag's highest is its key."""
        return self._scores(X, lambda predictor, data: predictor.instance_scores(data))

    def score(self, X: Any, y: Any = None) -> float:
        """Return the accuracy for classes, or R² for real labels."""
        data, coding = as_dataset(X, y), training_of(self).coding
        metric = r2_score if coding.task == "regression" else accuracy_score
        return float(metric(coding.respell(data.y), self.predict(data)))

    def standardized(self, X: Any) -> Dataset:
        """Return bags as `predictors_` take them: checked, matched by name, and scaled."""
        return self._matched(as_dataset(X)).with_labels(None).transformed(self._training.scaling)

    def findings(self) -> list[Findings]:
        """Say what each of `predictors_` learnt, in the user's features and units."""
        training = training_of(self)
        return [_in_user_units(p.findings(), training) for p in self.predictors_]

    @property
    def classes_(self) -> Array:
        """The sorted classes. A model of real labels has none."""
        if (classes := training_of(self).coding.classes) is None:
            raise AttributeError("A model of real labels has no classes_.")
        return classes

    @property
    def positive_(self) -> Any:
        """The positive class, or None unless there are exactly two."""
        coding = training_of(self).coding
        return None if coding.positive is None else coding.concerns[0]

    @property
    def n_features_in_(self) -> int:
        """The number of features in the training data."""
        return training_of(self).n_features

    def __sklearn_is_fitted__(self) -> bool:
        return "predictors_" in vars(self)

    def __sklearn_tags__(self) -> Any:
        # Until it is fitted an estimator passes for a classifier, so that folds are stratified.
        task = self._training.coding.task if self.__sklearn_is_fitted__() else self.task
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = bool(self.impute)
        if (task or self.tasks[0]) == "regression":
            tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        else:
            tags.estimator_type, tags.classifier_tags = "classifier", ClassifierTags()
        return tags

    def _seed(self) -> int:
        if self.random_state is None:
            return int(np.random.default_rng().integers(2**32))
        if self.random_state < 0:
            raise MilkitError(f"The seed cannot be negative, but it is {self.random_state}.")
        return int(self.random_state)

    def _matched(self, data: Dataset) -> Dataset:
        training = training_of(self)
        data = match_features(data, training.feature_names, training.n_features)
        data.map_blocks(partial(check_values, impute=training.scaling.impute))
        return data

    def _scores(self, X: Any, method: Callable[[Predictor, Dataset], Floats]) -> Floats:
        training = training_of(self)
        with use_threads(self.n_jobs):
            data = self.standardized(X)
            columns = [np.asarray(method(p, data), np.float64) for p in self.predictors_]
        if any(c.ndim != 1 or len(c) not in (len(data), data.n_instances) for c in columns):
            raise MilkitError(
                f"Expected a vector from {title(self)}, not shape {columns[0].shape}."
            )
        return training.coding.in_user_units(np.column_stack(columns))


def create(name: str, /, **params: Any) -> Estimator:
    """Make a registered algorithm, as in ``create("emdd", e_step="softmax", random_state=0)``."""
    return Estimator.resolve(name).set_params(**params)


def task_of(model: Estimator) -> Task | None:
    """Return the task that a model insists on, or None if it takes that from the labels."""
    return model.task or ("regression" if model.tasks == ("regression",) else None)


def training_of(model: Estimator) -> Training:
    """Return a model's record of its training, or say that it has none yet."""
    if not model.__sklearn_is_fitted__():
        raise _NotFitted(f"This {type(model).__name__} is not fitted yet. Call fit first.")
    return model._training


def _problems(data: Dataset, training: Training) -> list[tuple[Dataset, np.random.Generator]]:
    """Return the data and the generator of each predictor: one, or one a class."""
    scaled, coding = data.transformed(training.scaling), training.coding
    batch = len(training.data_hashes)
    return [
        (scaled.with_labels(targets, coding.task), np.random.default_rng([training.seed, batch]))
        for targets in coding.targets(data.y).T
    ]


def _in_user_units(found: Findings, training: Training) -> Findings:
    scaling = training.scaling

    def widen(values: Floats | None, scale: Any, shift: Any, filler: float) -> Floats | None:
        """Undo the scaling, and put back the constant features that it dropped."""
        if values is None:
            return None
        wide = np.full((*values.shape[:-1], training.n_features), filler)
        wide[..., scaling.columns] = values * scale + shift
        return wide

    return dataclasses.replace(
        found,
        importance=widen(found.importance, 1, 0, 0.0),
        concept=widen(found.concept, scaling.scale, scaling.mean, np.nan),
        tolerance=widen(found.tolerance, scaling.scale, 0, np.inf),
        kept_instances=widen(found.kept_instances, scaling.scale, scaling.mean, np.nan),
        features=None if found.features is None else scaling.columns[found.features],
    )
