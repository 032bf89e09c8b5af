"""The kernel on each bag's distances to prototype instances."""

import copy
from dataclasses import dataclass, field
from typing import Annotated, Self

import numpy as np

import milkit
from milkit.typing import Count, Floats
from milkit_plugins.bag_kernels.described import DescribedKernel
from milkit_plugins.bag_kernels.distances import squared_distances
from milkit_plugins.bag_kernels.tiles import tiles


@dataclass
class Prototypes(DescribedKernel):
    """A kernel on the distance from each of many training instances to a bag's nearest instance.

    Features are first compressed by asinh, so that no single outlying value decides a distance.

    Parameters
    ----------
    base, width, scaling
        As for the summary kernel.
    count
        The number of prototypes, drawn at random.
    """

    name = "prototypes"

    count: Count = 1024
    prototypes_: Annotated[Floats, "prototypes", "features"] | None = field(
        default=None, init=False, repr=False, compare=False
    )

    def fit(self, data: milkit.Dataset, rng: np.random.Generator) -> Self:
        rows = rng.choice(data.n_instances, min(self.count, data.n_instances), replace=False)
        chosen = copy.copy(self)
        chosen.prototypes_ = np.arcsinh(data.instances[np.sort(rows)], dtype=np.float64)
        return super(Prototypes, chosen).fit(data, rng)

    def row_length(self, data: milkit.Dataset) -> int:
        return len(self._prototypes)

    def describe(self, block: milkit.Dataset) -> Floats:
        nearest: Floats = np.full((len(self._prototypes), len(block)), np.inf)
        for tile in tiles(block):
            squared = squared_distances(self._prototypes, np.arcsinh(tile.instances))
            so_far = nearest[:, tile.bags]
            np.minimum(so_far, np.minimum.reduceat(squared, tile.firsts, axis=1), out=so_far)
        return np.ascontiguousarray(np.sqrt(nearest.T))

    @property
    def _prototypes(self) -> Floats:
        if self.prototypes_ is None:
            raise milkit.MilkitError("The prototypes kernel must be fitted first: call its fit.")
        return self.prototypes_
