"""ReGEC (Guarracino, Cifarelli, Seref and Pardalos, 2007) and GEPSVM (Mangasarian and Wild)."""

from dataclasses import dataclass

import numpy as np

from milkit import MilkitError
from milkit.typing import Floats
from milkit_plugins.proximal import eigenproblems
from milkit_plugins.proximal.classifier import ProximalClassifier
from milkit_plugins.proximal.eigenproblems import Spectrum


@dataclass(kw_only=True, eq=False, repr=False)
class ReGEC(ProximalClassifier):
    """The regularised generalised eigenvalue classifier: both classes from one eigenproblem.

    Parameters
    ----------
    kernel
        By default Gaussian for a table, and a bag kernel for bags.
    features
        Use only this many features, those that best separate the training classes.
    rule
        "surfaces" is the paper's: the class of the nearer of two surfaces, from the extreme
        eigenvectors. "spectral" lets every eigenvector vote, and needs far less tuning.
    delta
        The regularisation: by default 1 for "spectral" and 0.001 for "surfaces".
    initializer
        Chooses landmarks from each class as the basis. By default the basis is every training
        bag or, past 2,000 of them, k-means landmarks.
    """

    name = "regec"

    def solve(self, g: Floats, h: Floats, r: Floats, *, planes: bool = False) -> Spectrum:
        delta = self.regularisation
        if self.rule == "spectral":
            return eigenproblems.spectral(g, h, delta * r)
        if not planes:
            return eigenproblems.regec_surfaces(g, h, delta)
        if delta >= 1:
            raise MilkitError(
                f"Linear ReGEC needs a delta below 1, not {delta:g}: above 1 the classes swap."
            )
        return eigenproblems.regec_planes(g, h, delta)


@dataclass(kw_only=True, eq=False, repr=False)
class GEPSVM(ProximalClassifier):
    """The generalised eigenvalue proximal SVM: ReGEC's forerunner, regularised by δ‖z‖².

    Parameters
    ----------
    kernel
        By default Gaussian for a table, and a bag kernel for bags.
    features
        Use only this many features, those that best separate the training classes.
    rule
        "surfaces" is the paper's: the class of the nearer of two surfaces, each from an
        eigenproblem of its own. "spectral" lets every eigenvector of one problem vote.
    delta
        The regularisation: by default 1 for "spectral" and 0.001 for "surfaces".
    initializer
        Chooses landmarks from each class as the basis. By default the basis is every training
        bag or, past 2,000 of them, k-means landmarks.
    """

    name = "gepsvm"

    def solve(self, g: Floats, h: Floats, r: Floats, *, planes: bool = False) -> Spectrum:
        if self.rule == "spectral":
            return eigenproblems.spectral(g, h, self.regularisation * np.eye(len(g)))
        return eigenproblems.gepsvm_surfaces(g, h, self.regularisation)
