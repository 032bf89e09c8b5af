"""I-ReGEC (Guarracino, 2006): an initializer, a selector and ReGEC."""

from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from milkit import Dataset, Initializer, Kernel, Learner, Selector
from milkit.typing import Array, Ints
from milkit_plugins.incremental.past import Past
from milkit_plugins.incremental.selection import select
from milkit_plugins.incremental.trials import Rows, SolvedTrials, SpectralTrials, SurfaceTrials
from milkit_plugins.proximal.basis import both_sides, require_basis, summarise
from milkit_plugins.proximal.eigenproblems import class_moments
from milkit_plugins.proximal.regec import ReGEC
from milkit_plugins.proximal.screening import screened
from milkit_plugins.proximal.surfaces import Surfaces, joined, needed


@dataclass(kw_only=True, eq=False, repr=False)
class IReGEC(ReGEC):
    """Incremental ReGEC: a small model, whose basis is a few bags chosen one at a time.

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
        Chooses the first subset, from each class.
    selector
        Grows the subset.
    fit_on
        The bags that the surfaces are fitted to: "all", or only the "subset", as in the paper.
    """

    name = "iregec"

    initializer: Initializer | str = "kmeans"
    selector: Selector | str = "incremental"
    fit_on: Literal["all", "subset"] = "all"

    def learn(self, data: Dataset, rng: np.random.Generator) -> Surfaces:
        chosen, view, kernel = self.prepare(data, rng)
        first = both_sides(self.initializer, view, rng)
        return self._grow(data, data.bag_ids, first, chosen, kernel, None, rng)

    def relearn(self, known: Surfaces, data: Dataset, rng: np.random.Generator) -> Surfaces:
        held, past = needed(known.held), None
        if self.fit_on == "all":
            gram = needed(known.roughness)[1:, 1:]
            past = Past.of(known.kernel, needed(known.moments), gram, held.y)
        ids, first = np.concatenate([needed(known.kept), data.bag_ids]), np.arange(len(held))
        model = self._grow(joined(held, data), ids, first, known.chosen, known.kernel, past, rng)
        model.n_seen = known.n_seen + len(data)
        return model

    def _grow(
        self,
        data: Dataset,
        ids: Array,
        first: Ints,
        chosen: Ints | None,
        kernel: Kernel,
        past: Past | None,
        rng: np.random.Generator,
    ) -> Surfaces:
        view = screened(data, chosen)
        kept, growth = select(self.selector, partial(self._learner, kernel, past), view, first, rng)
        require_basis(len(kept))
        basis = view[kept]
        kernel, on_all = kernel.anchor(basis), self.fit_on == "all"
        moments, r = summarise(kernel, basis, view if on_all else basis, class_moments)
        if past is not None:
            moments += past.moments(basis)
        vectors, votes = self.solve(moments[0], moments[1], r)
        return Surfaces(
            kernel=kernel,
            chosen=chosen,
            vectors=vectors,
            votes=votes,
            n_seen=len(data),
            kept=ids[kept].tolist(),
            held=joined(data[kept]),
            moments=moments if on_all else None,
            roughness=r if on_all else None,
            growth=growth,
        )

    def _learner(self, kernel: Kernel, past: Past | None, data: Dataset) -> Learner:
        rows, on_subset = Rows(kernel, data, past), self.fit_on == "subset"
        if self.rule == "surfaces":
            return SurfaceTrials(rows, self.solve, on_subset=on_subset)
        if on_subset:
            return SolvedTrials(rows, self.solve, on_subset=True)
        return SpectralTrials(rows, self.regularisation)
