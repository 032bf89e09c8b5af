"""A model's predictions for some data, and their tables: one row a bag, or one row an instance."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from milkit.data.dataset import Dataset
from milkit.data.inputs import as_dataset, fingerprint, match_features
from milkit.data.labels import LabelCoding
from milkit.estimator import Estimator, training_of
from milkit.typing import Array, Floats, Ints

Columns = dict[str, Array]


@dataclass
class Predictions:
    """Scored bags. Their instances are scored only when asked for.

    Attributes
    ----------
    data
        With its features in the model's order.
    scores
        As `Estimator.bag_scores` gives them.
    """

    model: Estimator
    data: Dataset
    scores: Floats

    @classmethod
    def of(cls, model: Estimator, data: Dataset) -> "Predictions":
        """Score the bags."""
        training = training_of(model)
        data = match_features(as_dataset(data), training.feature_names, training.n_features)
        return cls(model, data, model.bag_scores(data))

    def __getitem__(self, bags: Ints) -> "Predictions":
        return Predictions(self.model, self.data[bags], self.scores[bags])

    @property
    def coding(self) -> LabelCoding:
        """The model's classes, or its range of real labels."""
        return training_of(self.model).coding

    @cached_property
    def labels(self) -> Array:
        """Each bag's predicted label."""
        return self.coding.decide(self.scores)

    @cached_property
    def bag_scores(self) -> Floats:
        """One score a bag: of its predicted class, if there are more than two."""
        return self.scores if self.scores.ndim == 1 else self.scores.max(axis=1)

    @cached_property
    def instance_scores(self) -> Floats:
        """One score an instance: of its bag's predicted class, if there are more than two."""
        if self.data.is_table:
            return self.bag_scores
        scores = self.model.instance_scores(self.data)
        if scores.ndim == 1:
            return scores
        winners = np.repeat(self.scores.argmax(axis=1), self.data.bag_sizes)
        return np.asarray(scores[np.arange(len(winners)), winners])

    @property
    def were_trained_on(self) -> bool:
        """Whether this very data was trained on. Other data may still overlap the training data."""
        return fingerprint(self.data) in training_of(self.model).data_hashes

    def instance_ids(self, rows: Ints) -> Array:
        """Return ids or, where there are none, positions within the bag, from 0."""
        if self.data.instance_ids is not None:
            return self.data.instance_ids[rows]
        return rows - self.data.bag_offsets[self.data.bags_of(rows)]

    def bag_table(self) -> Columns:
        """Return each bag's prediction, score and key instance, then the columns that it had."""
        data, keys = self.data, self._key_rows()
        table = {
            "bag": data.bag_ids,
            "prediction": self.labels,
            "score": self.bag_scores,
            "key_instance": self.instance_ids(keys),
        }
        _add_columns(table, data.bag_columns)
        _add_columns(
            table, {f"key_{n}": column[keys] for n, column in data.instance_columns.items()}
        )
        return table

    def instance_table(self) -> Columns:
        """Return each instance's score and whether it is its bag's key, then its columns."""
        rows = np.arange(self.data.n_instances)
        table = {
            "bag": np.repeat(self.data.bag_ids, self.data.bag_sizes),
            "instance": self.instance_ids(rows),
            "score": self.instance_scores,
            "key": np.isin(rows, self._key_rows()).astype(int),
        }
        _add_columns(table, self.data.instance_columns)
        return table

    def _key_rows(self) -> Ints:
        scores = self.instance_scores
        return np.array([a + scores[a:b].argmax() for a, b in pairwise(self.data.bag_offsets)])


def _add_columns(table: Columns, columns: Columns) -> None:
    for name, values in columns.items():
        flat = values.reshape(len(values), -1)
        axes = "xyz" if flat.shape[1] <= 3 else range(flat.shape[1])
        titles = [name] if flat.shape[1] == 1 else [f"{name}_{axis}" for axis in axes]
        for title, column in zip(titles, flat.T, strict=False):
            while title in table:
                title = f"input_{title}"
            table[title] = column
