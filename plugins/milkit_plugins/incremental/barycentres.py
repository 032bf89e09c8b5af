"""The T.R.A.C.E. algorithm: split each class among barycentres until no error can be removed."""

import numpy as np
from scipy.spatial.distance import cdist

from milkit.typing import Array, Floats

_COINCIDENT = 1e-20  # a squared distance this small, relative to the data's, is rounding
_LLOYD_ROUNDS = 100


def find_barycentres(points: Floats, positive: Array) -> tuple[Floats, Floats]:
    """Return the barycentres of the positive class, and those of the negative."""
    sides = _Side(points, positive), _Side(points, ~positive)
    tolerance = _COINCIDENT * np.vecdot(points, points).max()
    for _ in range(len(points)):
        own = np.where(positive, sides[0].nearest, sides[1].nearest)
        other = np.where(positive, sides[1].nearest, sides[0].nearest)
        # A row that is a barycentre already, and still wrong, has a twin in the other class.
        errors = np.where(own >= other, own, 0)
        worst = errors.argmax()
        if errors[worst] <= tolerance:
            break
        sides[0 if positive[worst] else 1].add(points[worst])
    return sides[0].unbeaten(sides[1], tolerance), sides[1].unbeaten(sides[0], tolerance)


def nearest(points: Floats, centres: Floats) -> Floats:
    """Return each point's squared distance from the nearest centre."""
    return np.asarray(cdist(centres, points, "sqeuclidean").min(axis=0))


class _Side:
    """One class's barycentres, and the squared distance of every point from each."""

    def __init__(self, points: Floats, members: Array) -> None:
        self._points, self._members = points, np.flatnonzero(members)
        self._owners = np.zeros(len(self._members), np.int64)
        self.centres = points[members].mean(axis=0, keepdims=True)
        self._distances = cdist(self.centres, points, "sqeuclidean")
        self.nearest = self._distances[0]

    def add(self, point: Floats) -> None:
        """Add a barycentre and rerun k-means, recomputing only the clusters that change."""
        self.centres = np.vstack([self.centres, point])
        distances = np.vstack([self._distances, cdist([point], self._points, "sqeuclidean")])
        for _ in range(_LLOYD_ROUNDS):
            owners = distances[:, self._members].argmin(axis=0)
            moved = owners != self._owners
            if not moved.any():
                break
            changed = sorted({*owners[moved].tolist(), *self._owners[moved].tolist()})
            self._owners = owners
            for centre in changed:
                if len(cluster := self._members[owners == centre]):
                    self.centres[centre] = self._points[cluster].sum(axis=0) / len(cluster)
            distances[changed] = cdist(self.centres[changed], self._points, "sqeuclidean")
        used = np.bincount(self._owners, minlength=len(self.centres)) > 0
        if not used.all():
            self.centres, distances = self.centres[used], distances[used]
            self._owners = (np.cumsum(used) - 1)[self._owners]
        self._distances, self.nearest = distances, distances.min(axis=0)

    def unbeaten(self, rival: "_Side", tolerance: float) -> Floats:
        """Return the barycentres, less those on which the other class has one with more rows."""
        coincide = cdist(self.centres, rival.centres, "sqeuclidean") <= tolerance
        beaten = coincide @ np.bincount(rival._owners) > np.bincount(self._owners)
        return np.asarray(self.centres if beaten.all() else self.centres[~beaten])
