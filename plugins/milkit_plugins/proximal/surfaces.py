"""The model that GEPSVM, ReGEC and I-ReGEC learn."""

from dataclasses import dataclass
from typing import Annotated, TypeVar

import numpy as np

import milkit
from milkit import Dataset, Findings, Kernel
from milkit.typing import Floats, Ints
from milkit_plugins.proximal.basis import describe_kept, expand, map_columns
from milkit_plugins.proximal.eigenproblems import Spectrum
from milkit_plugins.proximal.screening import screened

Part = TypeVar("Part")


@dataclass(kw_only=True)
class Surfaces(milkit.Predictor):
    """Surfaces in a kernel's space, and what is needed to go on learning.

    Attributes
    ----------
    kernel
        Anchored on the basis.
    chosen
        The features that the kernel sees; None for all.
    vectors, votes
        The `Spectrum`.
    n_seen
        The number of training bags so far.
    kept
        The ids of the basis, if it is a subset of the training bags.
    held
        The labelled bags that an update learns from again.
    moments, roughness
        G and H over all the bags so far, and R; None where `held` is all that was learnt from.
    growth
        The subset's size and training accuracy, as a selector added to it.
    """

    kernel: Kernel
    chosen: Annotated[Ints, "chosen"] | None
    vectors: Annotated[Floats, "terms", "surfaces"]
    votes: Annotated[Floats, "surfaces"]
    n_seen: int
    kept: list[str] | None = None
    held: Dataset | None = None
    moments: Annotated[Floats, "sides", "terms", "terms"] | None = None
    roughness: Annotated[Floats, "terms", "terms"] | None = None
    growth: Annotated[Floats, "steps", "pair"] | None = None

    def scores(self, data: Dataset) -> Floats:
        spectrum, view = Spectrum(self.vectors, self.votes), screened(data, self.chosen)
        return map_columns(self.kernel, view, lambda columns: spectrum.scores(expand(columns)))

    def findings(self) -> Findings:
        found = Findings(features=self.chosen, kept=self.kept, growth=self.growth)
        if self.kept is not None:
            what = "The basis is reduced to landmarks," if self.growth is None else "Kept"
            found.notes.append(describe_kept(what, self.kept, self.n_seen))
            if self.held is not None and self.held.is_table:
                found.kept_instances = self.held.instances[:]
        return found


def needed(part: Part | None) -> Part:
    """Return a part of a model that an update needs."""
    if part is None:
        raise milkit.MilkitError("The model lacks what an update needs. Fit it again.")
    return part


def joined(*parts: Dataset) -> Dataset:
    """Return the labelled bags of some Datasets, in memory, without their ids and columns."""
    instances = np.concatenate([part.instances[:] for part in parts])
    offsets = np.cumsum(np.concatenate([[0], *(part.bag_sizes for part in parts)]))
    labels = np.concatenate([part.y for part in parts])
    return Dataset(instances, offsets, labels, task="classification")
