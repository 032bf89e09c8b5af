"""T.R.A.C.E., and the same under a selector. The ReGEC slides name them; these are rebuilt."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated

import numpy as np

import milkit
from milkit import Dataset, Findings, Initializer, Learner, Outcome, Selector
from milkit.typing import Array, Floats, Ints
from milkit_plugins.incremental.barycentres import find_barycentres, nearest
from milkit_plugins.incremental.selection import select
from milkit_plugins.proximal.basis import both_sides, describe_kept
from milkit_plugins.proximal.eigenproblems import share
from milkit_plugins.proximal.surfaces import joined, needed

_MOST_BAGS = 5000  # the time grows with the cube of the rows


@dataclass
class Barycentres(milkit.Predictor):
    """Each class's barycentres and, under a selector, the bags that they were found from."""

    positive: Annotated[Floats, "positive", "features"]
    negative: Annotated[Floats, "negative", "features"]
    n_seen: int
    kept: list[str] | None = None
    held: Dataset | None = None
    growth: Annotated[Floats, "steps", "pair"] | None = None

    def scores(self, data: Dataset) -> Floats:
        return np.concatenate(data.map_blocks(self._block_scores))

    def _block_scores(self, block: Dataset) -> Floats:
        points = _means(block)
        positive, negative = nearest(points, self.positive), nearest(points, self.negative)
        return share(negative - positive, negative + positive)

    def findings(self) -> Findings:
        notes = [f"{len(self.positive) + len(self.negative):,} barycentres."]
        found = Findings(notes=notes, kept=self.kept, growth=self.growth)
        if self.kept is not None and self.held is not None:
            notes.append(describe_kept("Kept", self.kept, self.n_seen))
            found.kept_instances = self.held.instances[:] if self.held.is_table else None
        return found


@dataclass(kw_only=True, eq=False, repr=False)
class TRACE(milkit.Estimator):
    """T.R.A.C.E.: the class of the nearest barycentre, with enough of them to fit every row.

    A bag counts as the mean of its instances.
    """

    name = "trace"
    predictor = Barycentres
    tasks = ("classification",)

    def learn(self, data: Dataset, rng: np.random.Generator) -> Barycentres:
        return Barycentres(*_trace(data), n_seen=len(data))


@dataclass(kw_only=True, eq=False, repr=False)
class ITRACE(TRACE):
    """Incremental T.R.A.C.E.: barycentres of a few bags, chosen one at a time.

    A bag counts as the mean of its instances.

    Parameters
    ----------
    initializer
        Chooses the first subset, from each class.
    selector
        Grows the subset.
    """

    name = "itrace"

    initializer: Initializer | str = "kmeans"
    selector: Selector | str = "incremental"

    def learn(self, data: Dataset, rng: np.random.Generator) -> Barycentres:
        first = both_sides(self.initializer, data, rng)
        return self._grow(data, data.bag_ids, first, len(data), rng)

    def relearn(self, known: Barycentres, data: Dataset, rng: np.random.Generator) -> Barycentres:
        held = needed(known.held)
        ids, first = np.concatenate([needed(known.kept), data.bag_ids]), np.arange(len(held))
        return self._grow(joined(held, data), ids, first, known.n_seen + len(data), rng)

    def _grow(
        self, data: Dataset, ids: Array, first: Ints, n_seen: int, rng: np.random.Generator
    ) -> Barycentres:
        kept, growth = select(self.selector, _learner, data, first, rng)
        positive, negative = _trace(data[kept])
        held = joined(data[kept])
        return Barycentres(positive, negative, n_seen, ids[kept].tolist(), held, growth)


def _trace(data: Dataset) -> tuple[Floats, Floats]:
    _require_few(len(data), data.n_features)
    return find_barycentres(_means(data), data.y == 1)


def _require_few(n_bags: int, n_features: int) -> None:
    if n_bags > _MOST_BAGS:
        raise milkit.MilkitError(
            f"T.R.A.C.E. takes at most {_MOST_BAGS:,} bags, not {n_bags:,}. "
            "Use itrace, which grows a small subset, or regec."
        )
    milkit.require_memory(
        3 * 8 * n_bags * (n_bags + n_features), f"T.R.A.C.E. on {n_bags:,} bags", "use regec"
    )


def _learner(data: Dataset) -> Learner:
    return partial(_trial, _means(data), data.y == 1)


def _trial(points: Floats, positive: Array, subset: Ints) -> Outcome | None:
    _require_few(len(subset), points.shape[1])
    if positive[subset].all() or not positive[subset].any():
        return None
    distances = [nearest(points, c) for c in find_barycentres(points[subset], positive[subset])]
    own, other = np.where(positive, distances, distances[::-1])
    return Outcome(own < other, own)


def _means(data: Dataset) -> Floats:
    def of_block(block: Dataset) -> Floats:
        sums = np.add.reduceat(block.instances[:], block.bag_offsets[:-1], dtype=np.float64)
        return np.asarray(sums / block.bag_sizes[:, None])

    return np.concatenate(data.map_blocks(of_block))
