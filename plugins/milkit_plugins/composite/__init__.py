"""Algorithms that are composed of other algorithms."""

from milkit_plugins.composite.auto import Auto
from milkit_plugins.composite.concept_features import ConceptFeatures
from milkit_plugins.composite.em import EM
from milkit_plugins.composite.presets import MISVM, EMReGEC, MIRegression

__all__ = ["EM", "MISVM", "Auto", "ConceptFeatures", "EMReGEC", "MIRegression"]
