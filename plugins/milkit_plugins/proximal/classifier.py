"""The fit that GEPSVM and ReGEC share: choose a basis, sum G and H over the rows, solve."""

import dataclasses
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from milkit import Dataset, Initializer, Kernel
from milkit.typing import Array, Floats, Ints, Positive
from milkit_plugins.kernels import Linear
from milkit_plugins.proximal.basis import choose_landmarks, make_basis, sum_moments, summarise
from milkit_plugins.proximal.eigenproblems import Spectrum, class_moments
from milkit_plugins.proximal.kernel_method import KernelMethod
from milkit_plugins.proximal.screening import screened
from milkit_plugins.proximal.surfaces import Surfaces, joined, needed

_DEFAULT_DELTA = {"spectral": 1.0, "surfaces": 1e-3}
_DELTAS = {"spectral": (1.0, 0.1, 10.0, 0.01), "surfaces": (1e-3, 1e-2, 1e-4, 0.1, 1e-5)}
_VALUES_HELD = 2**23  # more training data than this is not copied into the model


@dataclass(kw_only=True, eq=False, repr=False)
class ProximalClassifier(KernelMethod):
    """Classifies by surfaces that pass near one class and far from the other."""

    predictor = Surfaces
    tasks = ("classification",)

    rule: Literal["spectral", "surfaces"] = "spectral"
    delta: Positive | None = None
    initializer: Initializer | str | None = None

    @abstractmethod
    def solve(self, g: Floats, h: Floats, r: Floats, *, planes: bool = False) -> Spectrum:
        """Find the surfaces. With `planes`, the basis is a set of axes rather than of rows."""

    @property
    def regularisation(self) -> float:
        """`delta`, or the rule's own default."""
        return self.delta or _DEFAULT_DELTA[self.rule]

    def learn(self, data: Dataset, rng: np.random.Generator) -> Surfaces:
        chosen, _, kernel = self.prepare(data, rng)
        return self._learn(data, data.bag_ids, chosen, kernel, rng)

    def relearn(self, known: Surfaces, data: Dataset, rng: np.random.Generator) -> Surfaces:
        if known.held is not None:
            ids = np.concatenate([known.held.bag_ids, data.bag_ids])
            return self._learn(joined(known.held, data), ids, known.chosen, known.kernel, rng)
        view = screened(data, known.chosen)
        g, h = moments = needed(known.moments) + sum_moments(known.kernel, view, class_moments)
        planes = known.kept is None and isinstance(known.kernel, Linear)
        vectors, votes = self.solve(g, h, needed(known.roughness), planes=planes)
        return dataclasses.replace(
            known, vectors=vectors, votes=votes, moments=moments, n_seen=known.n_seen + len(data)
        )

    def grid(self, data: Dataset) -> dict[str, Sequence[Any]]:
        return super().grid(data) | {"delta": _DELTAS[self.rule]}

    def _learn(
        self,
        data: Dataset,
        ids: Array,
        chosen: Ints | None,
        kernel: Kernel,
        rng: np.random.Generator,
    ) -> Surfaces:
        view = screened(data, chosen)
        landmarks = choose_landmarks(self.initializer, kernel, view, rng)
        basis = make_basis(kernel, view, landmarks)
        kernel = kernel.anchor(basis)
        moments, r = summarise(kernel, basis, view, class_moments)
        planes = landmarks is None and basis is not view
        vectors, votes = self.solve(moments[0], moments[1], r, planes=planes)
        model = Surfaces(
            kernel=kernel, chosen=chosen, vectors=vectors, votes=votes, n_seen=len(data)
        )
        if landmarks is not None:
            model.kept = ids[landmarks].tolist()
        grows = landmarks is None and len(basis) == len(data)
        if grows and data.n_instances * data.n_features <= _VALUES_HELD:
            model.held = joined(data)
        else:
            model.moments, model.roughness = moments, r
        return model
