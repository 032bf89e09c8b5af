"""What Diverse Density and EM-DD share: starts, cut into batches and searched in float32."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

import milkit
from milkit.typing import Floats, Ints, Positive
from milkit_plugins.diverse_density.concepts import Combine, Concepts
from milkit_plugins.diverse_density.likelihood import Likelihood
from milkit_plugins.diverse_density.pooling import Pooling

_BATCH = 64  # enough starts for the matrix products to run at full speed


@dataclass
class ConceptSearch(milkit.Estimator):
    """Searches for a concept from each of many starts."""

    predictor = Concepts

    initializer: milkit.Initializer | str = "spread"
    likelihood: Likelihood = "gaussian"
    combine: Combine | None = None
    scale: Positive = 1.3

    @abstractmethod
    def search(self, data: milkit.Dataset, concepts: Floats) -> tuple[Floats, Floats]:
        """Improve a batch of concepts. Return them, and their (starts, rounds) NLDD."""

    def bytes_per_start(self, data: milkit.Dataset) -> int:
        """Return the working memory that each start of a batch needs."""
        return 64 * (int(data.bag_sizes.max()) + 2**13 + 4 * data.n_features)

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
        real = data.task == "regression"
        combine = self.combine or ("best" if real else "mean")
        return Concepts(
            points, abs(scales) * self.unit(data), history, self.pooling_for(data), combine, real
        )

    def grid(self, data: milkit.Dataset) -> dict[str, Sequence[Any]]:
        return {"scale": [1.3, 0.65, 2.6], "combine": ["mean", "best"]}

    def unit(self, data: milkit.Dataset) -> float:
        """Return the initial scale, at which typical distances are of order 1 in any dimension."""
        return float(self.scale / np.sqrt(data.n_features))

    def pooling_for(self, data: milkit.Dataset) -> Pooling:
        """Return how a bag's affinity comes from those of its instances."""
        return "max"

    def _search_from(self, data: milkit.Dataset, rows: Ints) -> tuple[Floats, Floats]:
        points = data.instances[rows]
        with np.errstate(over="ignore", invalid="ignore"):  # an overlong step is simply rejected
            return self.search(data, np.hstack([points, np.ones_like(points)]))
