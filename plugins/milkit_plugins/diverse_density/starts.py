"""The bookkeeping of a batch of starts, which retires those that have converged or merged."""

import numpy as np

from milkit.typing import Array, Floats

_SAME_CONCEPT = 1e-3  # in standard deviations, and in multiples of the initial scale


class Starts:
    """The concepts and NLDD of a batch.

    Attributes
    ----------
    running
        The starts that are still being improved.
    places
        Where each of those stood among the starts of the latest E-step.
    """

    def __init__(self, concepts: Floats, nldd: Floats) -> None:
        self.concepts, self.history = concepts, [nldd]
        self.running = self.places = np.arange(len(concepts))
        self._leaders = np.arange(len(concepts))

    @property
    def nldd(self) -> Floats:
        """The latest NLDD of the running starts."""
        return self.history[-1][self.running]

    def advance(self, proposed: Floats, nldd: Floats, accepted: Array, moving: Array) -> None:
        """Record a round: keep the `accepted` proposals, and go on with the `moving` ones."""
        latest = np.full_like(self.history[0], np.nan)
        latest[self.running[accepted]] = nldd[accepted]
        self.concepts[self.running[accepted]] = proposed[accepted]
        self.concepts = self.concepts[self._leaders]
        self.history.append(latest[self._leaders])

        # Starts that have met would repeat each other's work, so the best of them leads the rest.
        ranked = np.flatnonzero(moving)[np.argsort(nldd[moving], kind="stable")]
        met = abs(np.diff(proposed[ranked], axis=0)).max(axis=1, initial=0) < _SAME_CONCEPT
        for ahead, behind in zip(ranked[:-1][met], ranked[1:][met], strict=True):
            followers = self._leaders == self.running[behind]
            self._leaders[followers] = self._leaders[self.running[ahead]]
        self.places = np.flatnonzero(moving & (self._leaders[self.running] == self.running))
        self.running = self.running[self.places]
