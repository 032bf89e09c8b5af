"""How good predictions are. A metric that the labels leave undefined is NaN."""

import numpy as np
from scipy.stats import rankdata

from milkit.data.labels import LabelCoding
from milkit.typing import Array, Floats, Ints


def measure(coding: LabelCoding, labels: Array, scores: Floats) -> dict[str, float]:
    """Return accuracy and AUC for classes; MSE, RMSE and Spearman's rho for real labels."""
    truth = coding.respell(labels)
    if coding.task == "regression":
        error = float(np.mean((scores - truth) ** 2))
        return {"mse": error, "rmse": error**0.5, "spearman": _spearman(truth, scores)}
    columns = zip(coding.targets(labels).T, scores.reshape(len(scores), -1).T, strict=True)
    areas = [auc(target == 1, column) for target, column in columns if np.ptp(target)]
    return {
        "accuracy": float(np.mean(coding.decide(scores) == truth)),
        "auc": float(np.mean(areas)) if areas else np.nan,
    }


def confusion(coding: LabelCoding, labels: Array, scores: Floats) -> Ints:
    """Count bags by true class, in rows, and predicted class, in columns."""
    classes, truth, predicted = (
        np.asarray(coding.classes),
        coding.respell(labels),
        coding.decide(scores),
    )
    actual = np.array(truth == classes[:, None], np.int64)
    return np.asarray(actual @ (predicted[:, None] == classes))


def auc(positive: Array, scores: Floats) -> float:
    """Return the chance that a positive bag outscores a negative one; a tie counts as half."""
    n_positive = positive.sum()
    wins = rankdata(scores)[positive].sum() - n_positive * (n_positive + 1) / 2
    return float(wins / (n_positive * (len(scores) - n_positive)))


def _spearman(truth: Floats, predicted: Floats) -> float:
    if np.ptp(truth) == 0 or np.ptp(predicted) == 0:
        return np.nan
    return float(np.corrcoef(rankdata(truth), rankdata(predicted))[0, 1])
