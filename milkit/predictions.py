"""A model's predictions as tables: one row a bag, or one row an instance."""

from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from milkit.data.dataset import Dataset
from milkit.typing import Array, Floats, Ints

if TYPE_CHECKING:
    from milkit.estimator import Estimator

Table = dict[str, Array]


def bag_table(model: "Estimator", data: Dataset) -> Table:
    """Return each bag's prediction, score and key instance, then the columns that came with it."""
    predicted, scores, instance_scores = _predict(model, data)
    keys = _key_rows(instance_scores, data)
    table = {
        "bag": data.bag_ids,
        "prediction": predicted,
        "score": scores,
        "key_instance": _instance_ids(data, keys),
    }
    _add_columns(table, data.bag_columns)
    _add_columns(table, {f"key_{n}": values[keys] for n, values in data.instance_columns.items()})
    return table


def instance_table(model: "Estimator", data: Dataset) -> Table:
    """Return each instance's score and whether it is its bag's key, then its columns."""
    _, _, scores = _predict(model, data)
    rows = np.arange(data.n_instances)
    table = {
        "bag": np.repeat(data.bag_ids, data.bag_sizes),
        "instance": _instance_ids(data, rows),
        "score": scores,
        "key": np.isin(rows, _key_rows(scores, data)).astype(int),
    }
    _add_columns(table, data.instance_columns)
    return table


def _predict(model: "Estimator", data: Dataset) -> tuple[Array, Floats, Floats]:
    """Return labels, bag scores and instance scores: of the predicted class, if there are many."""
    from milkit.estimator import training_of

    scores = model.bag_scores(data)
    instance_scores = scores if data.is_table else model.instance_scores(data)
    predicted = training_of(model).coding.decide(scores)
    if scores.ndim == 1:
        return predicted, scores, instance_scores
    winners = np.repeat(scores.argmax(axis=1), data.bag_sizes)
    return predicted, scores.max(axis=1), instance_scores[np.arange(len(winners)), winners]


def _key_rows(scores: Floats, data: Dataset) -> Ints:
    return np.array([a + scores[a:b].argmax() for a, b in pairwise(data.bag_offsets)])


def _instance_ids(data: Dataset, rows: Ints) -> Array:
    """Return ids or, where there are none, positions within the bag, from 0."""
    if data.instance_ids is not None:
        return data.instance_ids[rows]
    return rows - data.bag_offsets[data.bags_of(rows)]


def _add_columns(table: Table, columns: dict[str, Array]) -> None:
    for name, values in columns.items():
        flat = values.reshape(len(values), -1)
        axes = "xyz" if flat.shape[1] <= 3 else range(flat.shape[1])
        titles = [name] if values.ndim == 1 else [f"{name}_{axis}" for axis in axes]
        for title, column in zip(titles, flat.T, strict=False):
            table[f"input_{title}" if title in table else title] = column
