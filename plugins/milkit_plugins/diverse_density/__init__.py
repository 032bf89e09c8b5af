"""Diverse Density and EM-DD."""

from milkit_plugins.diverse_density.dd import DD
from milkit_plugins.diverse_density.emdd import EMDD

__all__ = ["DD", "EMDD"]
