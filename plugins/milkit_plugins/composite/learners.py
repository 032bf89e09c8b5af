"""Any single-instance learner, milkit's or scikit-learn's, behind one way to fit and to score."""

from typing import Any, TypeAlias

import numpy as np
from sklearn.base import BaseEstimator, clone, is_classifier

import milkit
from milkit.typing import Floats

AnyLearner: TypeAlias = milkit.Estimator | str | BaseEstimator


def fit_learner(learner: AnyLearner, rows: Floats, labels: Floats, real: bool, seed: int) -> Any:
    """Fit a fresh copy of a learner to a table, seeding it if it has no seed of its own."""
    fresh = milkit.create(learner) if isinstance(learner, str) else clone(learner)
    if fresh.get_params().get("random_state", seed) is None:
        fresh.set_params(random_state=seed)
    if isinstance(fresh, milkit.Estimator):
        fresh.set_params(task="regression" if real else "classification")
    elif real and is_classifier(fresh):
        raise milkit.MilkitError(
            f"The labels are real values, but the learner {type(fresh).__name__} is a classifier."
        )
    return fresh.fit(np.asarray(rows, np.float64), labels if real else labels.astype(int))


def learner_scores(learner: Any, rows: Floats, real: bool) -> Floats:
    """Score a table as a predictor must: above 0 for the positive class, or the real label."""
    rows = np.asarray(rows, np.float64)
    if not real and hasattr(learner, "decision_function"):
        return np.asarray(learner.decision_function(rows))
    if not real and hasattr(learner, "predict_proba"):
        return np.asarray(learner.predict_proba(rows)[:, 1] - 0.5)
    return np.asarray(learner.predict(rows) - (0 if real else 0.5))
