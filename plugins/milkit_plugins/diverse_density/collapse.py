"""EM-DD's E-step over blocks, and the M-step problem that it leaves.

A distance is linear in [x², x], so any weighting of a bag's instances collapses the bag to one
row, Σ w·[x², x], and the cost of an M-step does not depend on the size of the bags.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import milkit
from milkit.typing import Floats, Ints
from milkit_plugins.diverse_density.geometry import Quadratic
from milkit_plugins.diverse_density.likelihood import Likelihood, nldd

# Starts share an M-step until their rows outgrow the cache; more groups than one go to threads.
_GROUP_BYTES = 2**23
_GROUP_VALUES = 500  # NumPy lets other threads run only during a product with more results


@dataclass
class Collapsed:
    """NLDD as a function of each start's concept, with each bag reduced to one row for it."""

    rows: Floats  # (starts, bags, 2 · features)
    labels: Floats
    likelihood: Likelihood
    unit: float

    @classmethod
    def empty(
        cls, data: milkit.Dataset, concepts: Floats, likelihood: Likelihood, unit: float
    ) -> "Collapsed":
        """Make room for the rows of a batch of concepts, which `expect` fills."""
        rows = np.empty((len(concepts), len(data), concepts.shape[1]), concepts.dtype)
        return cls(rows, data.y.astype(rows.dtype), likelihood, unit)

    def __call__(self, concepts: Floats) -> tuple[Floats, Floats]:
        quadratic = Quadratic.of(concepts, self.unit)
        log_p = (self.rows @ quadratic.weights[:, :, None])[:, :, 0] + quadratic.constant
        values, slopes = nldd(self.likelihood, self.labels, log_p)
        moments = (slopes[:, None, :] @ self.rows)[:, 0]
        return values, quadratic.gradient(slopes.sum(axis=1), moments, self.unit)

    def subset(self, starts: Ints) -> "Collapsed":
        """Return the objective of some starts, without a copy if they are consecutive."""
        consecutive = (np.diff(starts) == 1).all()
        rows = self.rows[starts[0] : starts[-1] + 1] if consecutive else self.rows[starts]
        return replace(self, rows=rows)

    def expect(self, e_step: milkit.EStep, data: milkit.Dataset, concepts: Floats) -> Floats:
        """The E-step: refill the first rows, in one pass. Return the concepts' NLDD."""
        quadratic, rows = Quadratic.of(concepts, self.unit), self.rows[: len(concepts)]

        def visit(block: milkit.Dataset) -> Floats:
            instances, offsets = block.instances[:], block.bag_offsets
            bags = slice(block.y[0], block.y[-1] + 1)
            scores = quadratic(instances)
            _collapse(e_step.checked(scores.T, offsets), instances, offsets, rows[:, bags])
            return np.maximum.reduceat(scores, offsets[:-1], axis=1)

        # Labelled by their numbers, a block's bags know where their rows go.
        log_p = np.hstack(data.with_labels(np.arange(len(data))).map_blocks(visit))
        return nldd(self.likelihood, self.labels, log_p)[0]

    def maximise(self, optimizer: milkit.Optimizer, concepts: Floats, starts: Ints) -> Floats:
        """The M-step: return better concepts for the starts whose rows are `starts`."""
        size = max(_GROUP_BYTES // self.rows[0].nbytes, _GROUP_VALUES // concepts.shape[1] + 1)

        def improve(first: int) -> Floats:
            group = slice(first, first + size)
            return optimizer.checked(self.subset(starts[group]), concepts[group])

        return np.vstack(milkit.map_threads(improve, range(0, len(starts), size)))


def _collapse(weights: Any, instances: Floats, offsets: Ints, out: Floats) -> None:
    """Write Σ w·[x², x] for each start and bag."""
    (n_starts, n_bags, _), width = out.shape, instances.shape[1]
    if not isinstance(weights, np.ndarray):
        weights = weights.tocsc()
        if weights.nnz == n_starts * n_bags:  # one instance a bag, so each weight is 1
            weights.sort_indices()
            _gather(instances, weights.indices.reshape(n_starts, n_bags), out)
            return
        weights = weights.toarray()
    weights = np.asarray(weights, out.dtype)
    for bag in range(n_bags):
        members = slice(offsets[bag], offsets[bag + 1])
        out[:, bag, :width] = weights[members].T @ np.square(instances[members])
        out[:, bag, width:] = weights[members].T @ instances[members]


def _gather(instances: Floats, rows: Ints, out: Floats) -> None:
    """Write [x², x] of (starts, bags) rows. Starts often agree, so each is squared only once."""
    wanted = np.zeros(len(instances), bool)
    wanted[rows] = True
    chosen = instances[wanted]
    expanded = np.concatenate([np.square(chosen), chosen], axis=1, dtype=out.dtype)
    for places, part in zip((np.cumsum(wanted) - 1)[rows], out, strict=True):
        expanded.take(places, axis=0, out=part, mode="clip")  # the default mode buffers `out`
