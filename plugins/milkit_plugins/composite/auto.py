"""A blend of several views of the bags, weighted by how well each predicts bags it has not seen."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from scipy.special import expit

import milkit
from milkit import Dataset, Kernel
from milkit.typing import Floats
from milkit_plugins.bag_kernels import Prototypes, kernel_for
from milkit_plugins.baselines.expansion import Expansion
from milkit_plugins.composite.concept_features import BothSides
from milkit_plugins.composite.ridge import fit_ridge

_TABLE_VIEWS = ["gaussian", "gaussian:width=0.25", "gaussian:width=4", "laplacian"]
_CONCEPT_KERNEL = "gaussian:width=4"
_PROTOTYPE_VALUES = 2e8  # past this many values, a thousand prototypes take minutes
_INNER_FOLDS = 3
_BAGS_PER_POWER = 20
_NEGLIGIBLE = 0.02


@dataclass
class ConceptViews:
    """The two views that rest on EM-DD: its own prediction, and ridge on concept features."""

    concepts: BothSides
    ridge: Expansion

    @classmethod
    def learn(
        cls, search: milkit.Estimator | str, data: Dataset, rng: np.random.Generator
    ) -> "ConceptViews":
        """Find concepts of both sides, and fit their affinities."""
        concepts = BothSides.learn(search, data, rng)
        table = Dataset(concepts.affinities(data), labels=data.y)
        return cls(concepts, fit_ridge(Kernel.resolve(_CONCEPT_KERNEL), table, rng)[0])

    def predictions(self, data: Dataset) -> Floats:
        """Return the (2, bags) predicted labels, from 0 to 1."""
        positive = self.concepts.positive
        direct = positive.scores(data) if positive.real else expit(positive.scores(data))
        return np.array([direct, self.ridge.scores(Dataset(self.concepts.affinities(data)))])


@dataclass
class Blend(milkit.Predictor):
    """A weighted mean of views: the two concept views, then the kernel views that were kept."""

    names: list[str]
    weights: Annotated[Floats, "views"]
    concept_views: ConceptViews
    kernel_views: list[Expansion]

    def scores(self, data: Dataset) -> Floats:
        by_kernel = [view.scores(data) for view in self.kernel_views]
        blend = self.weights @ np.vstack([self.concept_views.predictions(data), *by_kernel])
        return blend if self.concept_views.concepts.positive.real else 2 * blend - 1

    def instance_scores(self, data: Dataset) -> Floats:
        positive = self.concept_views.concepts.positive
        return self.scores(data) if data.is_table else positive.instance_scores(data)

    def findings(self) -> milkit.Findings:
        ranked = sorted(zip(self.weights, self.names, strict=True), reverse=True)
        found = self.concept_views.concepts.positive.findings()
        found.notes = [
            "Views: "
            + ", ".join(f"{name} {weight:.0%}" for weight, name in ranked if weight)
            + ".",
            "The concept, feature importance and key instances are those of the emdd view.",
        ]
        return found


@dataclass
class Auto(milkit.Estimator):
    """The best prediction with nothing to choose: a weighted blend of several views of the bags.

    The views are EM-DD, ridge on concept features, and kernel ridge on each of `kernels`. Each is
    weighted by its error on training bags that it did not see, to the power −bags / 20: with few
    bags the views are nearly averaged, and with many the best one wins.

    Parameters
    ----------
    kernels
        By default the summary kernel, standardised and ranked, and the prototypes kernel; on a
        table, Gaussians of three widths and a Laplacian.
    search
        What finds the concepts.
    """

    name = "auto"
    predictor = Blend

    kernels: tuple[Kernel | str, ...] | None = None
    search: milkit.Estimator | str = "emdd"

    def learn(self, data: Dataset, rng: np.random.Generator) -> Blend:
        spellings = _default_kernels(data) if self.kernels is None else self.kernels
        ridges = [fit_ridge(kernel_for(kernel, data), data, rng) for kernel in spellings]
        unseen = np.vstack([self._cross_fit(data, rng), *(left_out for _, left_out in ridges)])
        weights = _weigh(((unseen - data.y) ** 2).mean(axis=1), len(data))
        kept = np.flatnonzero(weights[2:])
        names = [kernel if isinstance(kernel, str) else kernel.name for kernel in spellings]
        return Blend(
            ["emdd", "concepts", *(names[view] for view in kept)],
            np.r_[weights[:2], weights[2:][kept]],
            ConceptViews.learn(self.search, data, rng),
            [ridges[view][0] for view in kept],
        )

    def _cross_fit(self, data: Dataset, rng: np.random.Generator) -> Floats:
        """Concepts are learnt from the labels, so leaving a bag out means searching again."""
        by_label = np.lexsort((rng.random(len(data)), data.y))
        unseen = np.empty((2, len(data)))
        for fold in range(min(_INNER_FOLDS, len(data))):
            held = np.sort(by_label[fold::_INNER_FOLDS])
            views = ConceptViews.learn(
                self.search, data[np.delete(np.arange(len(data)), held)], rng
            )
            unseen[:, held] = views.predictions(data[held])
        return unseen


def _default_kernels(data: Dataset) -> list[str]:
    """Return the views that suit the data, and that time and memory allow."""
    if data.is_table:
        return _TABLE_VIEWS
    room = milkit.memory_budget() // (3 * 8 * len(data))  # in values a bag
    views = ["summary", "summary:scaling=rank"] if 4 * data.n_features <= room else []
    quick = data.n_instances * data.n_features <= _PROTOTYPE_VALUES
    return [*views, "prototypes"] if quick and Prototypes.count <= room else views


def _weigh(errors: Floats, n_bags: int) -> Floats:
    errors = np.maximum(errors, 1e-12)
    weights: Floats = (errors.min() / errors) ** (n_bags / _BAGS_PER_POWER)
    weights[weights < _NEGLIGIBLE] = 0
    return np.asarray(weights / weights.sum())
