"""ReGEC as a `milkit.Learner`: the outcome of a refit on each subset, without the refit.

A selector asks about subsets that differ in their last few bags, so all that was computed for
the bags before those is kept.
"""

from collections.abc import Callable

import numpy as np

import milkit
from milkit import Dataset, Kernel, Outcome
from milkit.typing import Array, Floats, Ints
from milkit_plugins.incremental.past import Past
from milkit_plugins.proximal.basis import FULL_BASIS, roughness
from milkit_plugins.proximal.eigenproblems import JITTER, Spectrum, class_moments, share


class Rows:
    """The rows that ReGEC learns from: the bags being judged, and then any stand-ins."""

    def __init__(self, kernel: Kernel, data: Dataset, past: Past | None) -> None:
        self._kernel, self._data, self._past = kernel, data, past
        at_once = len(data) <= FULL_BASIS or not data.is_table
        self._gram = self._columns(data).T.copy() if at_once else None
        self.n_judged = len(data)
        self.constant = np.r_[np.ones(len(data)), past.constant if past else []]
        self.signs = 2.0 * np.r_[data.y, past.y if past else []] - 1

    def column(self, bag: int) -> Floats:
        """Return the similarity of every row to one bag."""
        if self._gram is not None:
            return np.asarray(self._gram[bag])
        return self._columns(self._data[bag : bag + 1])[:, 0]

    def outcome(self, scores: Floats) -> Outcome:
        """Judge the bags by their scores. A bag lies as far from its class as it is outvoted."""
        against = -self.signs[: self.n_judged] * scores[: self.n_judged]
        return Outcome(against < 0, against)

    def room(self, array: Floats, terms: int, shape: Callable[[int], tuple[int, ...]]) -> Floats:
        """Return the array or, if it has too few terms, a copy with spare ones."""
        if len(array) >= terms:
            return array
        terms += terms // 2
        milkit.require_memory(
            2 * 8 * terms * (len(self.signs) + 4 * terms),
            f"Trying a subset of {terms:,} bags on {self.n_judged:,}",
            "start from fewer, as with --initializer kmeans:count=5",
        )
        larger = np.zeros(shape(terms))
        larger[tuple(map(slice, array.shape))] = array
        return larger

    def _columns(self, bags: Dataset) -> Floats:
        columns = self._kernel.anchor(bags).columns(self._data)
        return columns if self._past is None else np.vstack([columns, self._past.columns(bags)])


class SolvedTrials:
    """Keeps the kernel columns, borders G and H, and solves the eigenproblem of each subset."""

    def __init__(
        self, rows: Rows, solve: Callable[[Floats, Floats, Floats], Spectrum], *, on_subset: bool
    ) -> None:
        self._rows, self._solve, self._on_subset = rows, solve, on_subset
        self._sides = np.array([rows.signs > 0, rows.signs < 0], np.float64)
        self._subset: Ints = np.empty(0, np.int64)
        self._phi: Floats = np.empty((0, len(rows.signs)))
        self._moments: Floats = np.empty((0, 0, 2))
        self._put(0, rows.constant)

    def __call__(self, subset: Ints) -> Outcome | None:
        for position in range(_shared(subset, self._subset), len(subset)):
            self._put(position + 1, self._rows.column(subset[position]))
        self._subset, terms = subset, len(subset) + 1
        phi, positive = self._phi[:terms].T, self._sides[0]
        if self._on_subset:
            g, h = class_moments(phi[subset], positive[subset])
        else:
            g, h = self._moments[:terms, :terms].T
        try:
            spectrum = self._solve(g, h, roughness(phi[subset, 1:]))
        except np.linalg.LinAlgError:
            return None
        return self._judge(spectrum, phi[: self._rows.n_judged])

    def _judge(self, spectrum: Spectrum, phi: Floats) -> Outcome:
        return self._rows.outcome(spectrum.scores(phi))

    def _put(self, term: int, column: Floats) -> None:
        self._phi = self._rows.room(self._phi, term + 1, lambda size: (size, len(column)))
        self._phi[term] = column
        if not self._on_subset:
            self._moments = self._rows.room(self._moments, term + 1, lambda size: (size, size, 2))
            border = self._phi[: term + 1] @ (self._sides * column).T
            self._moments[term, : term + 1] = self._moments[: term + 1, term] = border


class SurfaceTrials(SolvedTrials):
    """For the two-surface rule, where a bag's distance is that from its own class's surface."""

    def _judge(self, spectrum: Spectrum, phi: Floats) -> Outcome:
        positive, negative = abs(spectrum.vectors.T @ phi.T)
        is_positive = self._rows.signs[: len(phi)] > 0
        own = np.where(is_positive, positive, negative)
        return Outcome(own < np.where(is_positive, negative, positive), own)


class SpectralTrials:
    """The spectral rule on all rows, at a cost of rows × terms for each bag added.

    With G + H + δR = LLᵀ and w = L⁻¹φ, the rule's score is wᵀ(Σ ±wᵢwᵢᵀ)w / wᵀw, which needs no
    eigenvector. Another bag borders L, so it adds one entry to each w and leaves the rest alone.
    """

    def __init__(self, rows: Rows, delta: float) -> None:
        self._rows, self._delta = rows, delta
        self._subset: Ints = np.empty(0, np.int64)
        self._whitened: Floats = np.empty((0, len(rows.signs)))
        self._inverse: Floats = np.empty((0, 0))  # of L
        nothing = np.zeros((2, len(rows.signs)))
        # The numerators and denominators of the scores, for a few lengths of the subset.
        self._tallies = {0: self._border(0, rows.constant, np.zeros(1), nothing)}

    def __call__(self, subset: Ints) -> Outcome:
        shared = _shared(subset, self._subset)
        known = max(size for size in self._tallies if size <= shared)
        self._tallies = {size: self._tallies[size] for size in (0, known)}
        tally = self._tallies[known]
        for size in range(known + 1, len(subset) + 1):
            column = self._rows.column(subset[size - 1])
            penalty = self._delta * np.concatenate([[0], column[subset[:size]]])
            tally = self._border(size, column, penalty, tally)
        self._subset, self._tallies[len(subset)] = subset, tally
        return self._rows.outcome(share(tally[0], tally[1]))

    def _border(self, term: int, column: Floats, penalty: Floats, tally: Floats) -> Floats:
        self._whitened = self._rows.room(self._whitened, term + 1, lambda size: (size, len(column)))
        self._inverse = self._rows.room(self._inverse, term + 1, lambda size: (size, size))
        w, inverse = self._whitened[:term], self._inverse[:term, :term]
        edge = w @ column + inverse @ penalty[:-1]
        pivot = (column @ column + penalty[-1]) * (1 + JITTER) - edge @ edge
        scale = pivot**-0.5 if pivot > 0 else 0  # a bag that makes L singular adds nothing
        self._inverse[term, : term + 1] = scale * np.append(-edge @ inverse, 1)
        entry = self._whitened[term] = scale * (column - edge @ w)
        signed = self._rows.signs * entry
        votes = entry * (2 * (w @ signed) @ w + (entry @ signed) * entry)
        return np.array([tally[0] + votes, tally[1] + entry**2])


def _shared(a: Array, b: Array) -> int:
    """Return the length of the beginning that two subsets have in common."""
    size = min(len(a), len(b))
    return int(np.append(a[:size] != b[:size], True).argmax())
