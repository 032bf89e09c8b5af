"""Each bag as one row of summary statistics, and the kernel on those rows."""

import copy
from dataclasses import dataclass, field, replace
from typing import Annotated, Self

import numpy as np

import milkit
from milkit.typing import Floats, Positive
from milkit_plugins.bag_kernels.lifting import instance_kernel


def summarise(data: milkit.Dataset) -> Floats:
    """Return each bag's minimum, maximum and mean of every feature, side by side."""
    milkit.require_memory(2 * 24 * len(data) * data.n_features, "Summarising the bags")
    return np.concatenate(data.map_blocks(_summarise_block))


def _summarise_block(block: milkit.Dataset) -> Floats:
    instances, sizes = block.instances[:], block.bag_sizes
    summary = np.empty((len(block), 3, block.n_features))
    for size in np.unique(sizes):  # bags of one size reduce together, far faster than by reduceat
        bags = np.flatnonzero(sizes == size)
        rows = instances if len(bags) == len(block) else instances[block.rows_of(bags)]
        stack = rows.reshape(len(bags), size, -1)
        summary[bags, 0], summary[bags, 1] = stack.min(axis=1), stack.max(axis=1)
        summary[bags, 2] = stack.mean(axis=1, dtype=np.float64)
    return summary.reshape(len(block), -1)


@dataclass
class Summary(milkit.BagKernel):
    """A kernel on each bag's standardised minimum, maximum and mean of every feature.

    Its cost is linear in the instances, and a model keeps one row for each basis bag.

    Parameters
    ----------
    base
        The kernel between summaries.
    width
        Widens the base kernel by this factor, if that has a width.
    """

    name = "summary"

    base: milkit.Kernel | str = "laplacian"
    width: Positive = 1.0
    weights_: Annotated[Floats, "statistics"] | None = field(
        default=None, init=False, repr=False, compare=False
    )
    centre_: Annotated[Floats, "statistics"] = field(init=False, repr=False, compare=False)
    rows_: Annotated[Floats, "basis", "statistics"] = field(init=False, repr=False, compare=False)

    def fit(self, data: milkit.Dataset, rng: np.random.Generator) -> Self:
        summary = summarise(data)
        centre, deviation = summary.mean(axis=0), summary.std(axis=0)
        weights = (deviation > 1e-6) / np.maximum(deviation, 1e-6)
        base = self._base.fit(milkit.Dataset((summary - centre) * weights), rng)
        fitted = replace(self, base=base, width=1.0)
        fitted.centre_, fitted.weights_ = centre, weights
        return fitted

    def __call__(self, a: milkit.Dataset, b: milkit.Dataset) -> Floats:
        return self._base.checked(self._rows(a), self._rows(b))

    def anchor(self, basis: milkit.Dataset) -> Self:
        anchored = copy.copy(self)
        anchored.rows_ = self._rows(basis)
        return anchored

    def columns(self, data: milkit.Dataset) -> Floats:
        base = self._base
        return np.concatenate(data.map_blocks(lambda b: base.checked(self._rows(b), self.rows_)))

    @property
    def _base(self) -> milkit.Kernel:
        return instance_kernel(self.base, self.width)

    def _rows(self, data: milkit.Dataset) -> Floats:
        summary = summarise(data)
        return summary if self.weights_ is None else (summary - self.centre_) * self.weights_
