"""Kernels between bags."""

from milkit_plugins.bag_kernels.choice import kernel_for as kernel_for
from milkit_plugins.bag_kernels.distances import Hausdorff
from milkit_plugins.bag_kernels.prototypes import Prototypes
from milkit_plugins.bag_kernels.set_kernel import SetKernel
from milkit_plugins.bag_kernels.summary import Summary
from milkit_plugins.bag_kernels.weighted_sum import WeightedSum

__all__ = ["Hausdorff", "Prototypes", "SetKernel", "Summary", "WeightedSum"]
