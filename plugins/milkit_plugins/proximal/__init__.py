"""Classifiers by proximal surfaces, which come from generalised eigenproblems."""

from milkit_plugins.proximal.regec import GEPSVM, ReGEC

__all__ = ["GEPSVM", "ReGEC"]
