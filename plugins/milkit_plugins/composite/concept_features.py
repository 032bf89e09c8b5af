"""A bag's affinities to many EM-DD concepts, as features for any learner."""

from dataclasses import dataclass
from typing import Any

import numpy as np

import milkit
from milkit import Dataset
from milkit.typing import Floats
from milkit_plugins.composite.learners import AnyLearner, fit_learner, learner_scores
from milkit_plugins.diverse_density.concepts import Concepts
from milkit_plugins.diverse_density.search import ConceptSearch


@dataclass
class BothSides:
    """Concepts that mark the positive bags, and concepts that mark the negative ones."""

    positive: Concepts
    negative: Concepts

    @classmethod
    def learn(
        cls, search: milkit.Estimator | str, data: Dataset, rng: np.random.Generator
    ) -> "BothSides":
        """Search twice, the second time with the labels reversed."""
        algorithm = milkit.Estimator.resolve(search)
        if not isinstance(algorithm, ConceptSearch):
            raise milkit.MilkitError(f"Concepts come from emdd or dd, not from {algorithm.name!r}.")
        reversed_data = data.with_labels(1 - data.y, data.task)
        return cls(algorithm.learn(data, rng), algorithm.learn(reversed_data, rng))

    def affinities(self, data: Dataset) -> Floats:
        """Return (bags, concepts) affinities, those of the positive concepts first."""
        sides = (self.positive, self.negative)
        return np.exp(np.hstack([side.log_affinities(data) for side in sides]))


@dataclass
class ConceptLearner(milkit.Predictor):
    """A learner on affinities. Key instances are those of the positive concepts."""

    concepts: BothSides
    learner: Any

    def scores(self, data: Dataset) -> Floats:
        affinities = self.concepts.affinities(data)
        return learner_scores(self.learner, affinities, self.concepts.positive.real)

    def instance_scores(self, data: Dataset) -> Floats:
        return self.scores(data) if data.is_table else self.concepts.positive.instance_scores(data)

    def findings(self) -> milkit.Findings:
        found = self.concepts.positive.findings()
        found.notes = [f"{len(self.concepts.positive.points)} positive concepts are shown."]
        return found


@dataclass
class ConceptFeatures(milkit.Estimator):
    """A learner on each bag's affinities to EM-DD concepts of both classes.

    It is a scikit-learn transformer too: `transform` gives the affinities, for a Pipeline.

    Parameters
    ----------
    search
        What finds the concepts of each side: ``emdd`` or ``dd``, with any settings.
    learner
        An algorithm, or from Python any scikit-learn estimator, which then cannot be saved.
    """

    name = "concepts"
    predictor = ConceptLearner

    search: milkit.Estimator | str = "emdd"
    learner: AnyLearner = "lssvm"

    def learn(self, data: Dataset, rng: np.random.Generator) -> ConceptLearner:
        concepts = BothSides.learn(self.search, data, rng)
        real, seed = data.task == "regression", int(rng.integers(2**31))
        learner = fit_learner(self.learner, concepts.affinities(data), data.y, real, seed)
        return ConceptLearner(concepts, learner)

    def transform(self, X: Any) -> Floats:
        """Return the (bags, concepts) affinities; with many classes, those of each in turn."""
        data = self.standardized(X)
        learnt = [p for p in self.predictors_ if isinstance(p, ConceptLearner)]
        return np.hstack([predictor.concepts.affinities(data) for predictor in learnt])
