"""Learners under a selector, which keeps a few of the training bags."""

from milkit_plugins.incremental.iregec import IReGEC
from milkit_plugins.incremental.trace import ITRACE, TRACE

__all__ = ["ITRACE", "TRACE", "IReGEC"]
