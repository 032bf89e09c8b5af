"""The support vector machines that ReGEC is compared with."""

from milkit_plugins.baselines.lssvm import LSSVM
from milkit_plugins.baselines.svm import SVM

__all__ = ["LSSVM", "SVM"]
