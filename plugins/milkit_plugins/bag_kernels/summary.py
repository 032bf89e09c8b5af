"""The kernel on each bag's summary statistics."""

from dataclasses import dataclass

import numpy as np

import milkit
from milkit.typing import Floats
from milkit_plugins.bag_kernels.described import DescribedKernel


@dataclass
class Summary(DescribedKernel):
    """A kernel on each bag's minimum, maximum, mean and standard deviation of every feature.

    Parameters
    ----------
    base
        The kernel between summaries.
    width
        Widens the base kernel by this factor, if that has a width.
    scaling
        Each statistic is standardised over the training bags, or replaced by its rank among them.
    """

    name = "summary"

    base: milkit.Kernel | str = "laplacian"

    def row_length(self, data: milkit.Dataset) -> int:
        return data.n_features * 4

    def describe(self, block: milkit.Dataset) -> Floats:
        instances, sizes = block.instances[:], block.bag_sizes
        summary = np.empty((4, len(block), block.n_features))
        for size in np.unique(sizes):  # bags of one size reduce together, faster than by reduceat
            bags = np.flatnonzero(sizes == size)
            rows = instances if len(bags) == len(block) else instances[block.rows_of(bags)]
            stack = rows.reshape(len(bags), size, -1)
            mean = stack.mean(axis=1, dtype=np.float64)
            centred = stack - mean[:, None].astype(stack.dtype)
            variance = np.square(centred, out=centred).mean(axis=1, dtype=np.float64)
            summary[:, bags] = stack.min(axis=1), stack.max(axis=1), mean, np.sqrt(variance)
        return np.hstack(list(summary))
