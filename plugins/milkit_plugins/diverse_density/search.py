"""What Diverse Density and EM-DD share: starts, cut into batches and searched in float32."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np

import milkit
from milkit.typing import Floats, Ints, Positive
from milkit_plugins.diverse_density.concepts import Concepts, final_nldd
from milkit_plugins.diverse_density.likelihood import Likelihood, nldd
from milkit_plugins.diverse_density.pooling import Pooling

_BATCH = 64  # enough starts for the matrix products to run at full speed


@dataclass
class ConceptSearch(milkit.Estimator):
    """Searches for a concept from each of many starts."""

    predictor = Concepts

    initializer: milkit.Initializer | str = "spread"
    likelihood: Likelihood = "gaussian"
    combine: Literal["best", "mean"] | None = None
    scale: Positive = 1.3

    @abstractmethod
    def search(self, data: milkit.Dataset, concepts: Floats) -> tuple[Floats, Floats]:
        """Improve a batch of concepts. Return them, and their (starts, rounds) NLDD."""

    def bytes_per_start(self, data: milkit.Dataset) -> int:
        """Return the working memory that each start of a batch needs."""
        return 64 * (min(data.n_instances, int(data.bag_sizes.max()) + 2**15) + 4 * data.n_features)

    def learn(self, data: milkit.Dataset, rng: np.random.Generator) -> Concepts:
        rows = milkit.Initializer.resolve(self.initializer).checked(data, rng)
        data = data.transformed(partial(np.asarray, dtype=np.float32))
        each = self.bytes_per_start(data)
        milkit.require_memory(each, f"One start of {self.name}", "use fewer bags or features")
        milkit.require_memory(
            48 * len(rows) * data.n_features, f"Keeping {len(rows):,} starts", "use fewer starts"
        )
        size = min(max(milkit.memory_budget() // (2 * each), 1), _BATCH, len(rows))
        batches = np.array_split(rows, -(-len(rows) // size))
        results = milkit.map_batches(partial(self._search_from, data), batches, size * each)
        points, scales = np.hsplit(np.vstack([found for found, _ in results]).astype(float), 2)
        history = np.full((len(rows), max(past.shape[1] for _, past in results)), np.nan)
        for start, past in enumerate(row for _, batch in results for row in batch):
            history[start, : len(past)] = past
        voters = self._voters(final_nldd(history), data)
        scales, real = abs(scales) * self.unit(data), data.task == "regression"
        return Concepts(points, scales, history, voters, self.pooling_for(data), real)

    def grid(self, data: milkit.Dataset) -> dict[str, Sequence[Any]]:
        return {"scale": [1.3, 0.65, 2.6], "combine": ["mean", "best"]}

    def unit(self, data: milkit.Dataset) -> float:
        """Return the initial scale, at which typical distances are of order 1 in any dimension."""
        return float(self.scale / np.sqrt(data.n_features))

    def pooling_for(self, data: milkit.Dataset) -> Pooling:
        """Return how a bag's affinity comes from those of its instances."""
        return "max"

    def _voters(self, final: Floats, data: milkit.Dataset) -> Ints:
        """Return the starts that predict, best first.

        A start that lies over a third of the way from the best one to a constant guess has missed
        the concept, and would only drown out those that found it.
        """
        ranked = np.argsort(final, kind="stable")
        if (self.combine or ("best" if data.task == "regression" else "mean")) == "best":
            return ranked[:1]
        guess = np.full((1, len(data)), np.log(max(data.y.mean(), 1e-9)))
        best, constant = final.min(), nldd(self.likelihood, data.y, guess)[0][0]
        return ranked[: max(int((final <= best + (constant - best) / 3).sum()), 1)]

    def _search_from(self, data: milkit.Dataset, rows: Ints) -> tuple[Floats, Floats]:
        points = data.instances[rows]
        with np.errstate(over="ignore", invalid="ignore"):  # an overlong step is simply rejected
            return self.search(data, np.hstack([points, np.ones_like(points)]))
