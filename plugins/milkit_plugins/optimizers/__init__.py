"""M-step optimizers."""

from milkit_plugins.optimizers.lbfgs import LBFGS
from milkit_plugins.optimizers.scipy_minimize import ScipyMinimize
from milkit_plugins.optimizers.two_step import TwoStep

__all__ = ["LBFGS", "ScipyMinimize", "TwoStep"]
