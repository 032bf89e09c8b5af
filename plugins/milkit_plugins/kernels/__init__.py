"""Kernels between instances."""

from milkit_plugins.kernels.distance import Gaussian, Laplacian
from milkit_plugins.kernels.product import Linear, Polynomial

__all__ = ["Gaussian", "Laplacian", "Linear", "Polynomial"]
