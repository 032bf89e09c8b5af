"""The kernel that a kernel method uses on the data before it."""

import milkit
from milkit_plugins.bag_kernels.summary import Summary
from milkit_plugins.bag_kernels.weighted_sum import WeightedSum, on_bags
from milkit_plugins.kernels import Gaussian

_PAIRWISE_WORK = 3e10


def pairs_are_affordable(data: milkit.Dataset) -> bool:
    """Say whether comparing all pairs of instances takes no more than a few seconds."""
    return data.n_instances**2 * (data.n_features + 100) <= _PAIRWISE_WORK


def kernel_for(kernel: milkit.Kernel | str | None, data: milkit.Dataset) -> milkit.Kernel:
    """Return the kernel asked for, lifted to bags if need be, or a sound default. It is unfitted.

    The default is Gaussian on a table. On bags it is the mean of the set and summary kernels, or
    the summary kernel alone where the instances are too many to compare in pairs.
    """
    if data.is_table:
        return Gaussian() if kernel is None else milkit.Kernel.resolve(kernel)
    if kernel is not None:
        return on_bags(kernel)
    return WeightedSum() if pairs_are_affordable(data) else Summary()
