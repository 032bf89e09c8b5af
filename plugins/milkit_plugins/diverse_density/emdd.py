"""EM-DD (Zhang and Goldman, 2001)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

import milkit
from milkit.typing import Count, Floats, Fraction
from milkit_plugins.diverse_density.collapse import Collapsed
from milkit_plugins.diverse_density.search import ConceptSearch
from milkit_plugins.diverse_density.starts import Starts


@dataclass
class EMDD(ConceptSearch):
    """EM-DD: pick each bag's likeliest instance, fit the concept to those, and repeat.

    A concept is a point h with scales s. An instance's affinity is p = exp(−Σ (s (x − h))²), a
    bag's is that of its nearest instance, and NLDD = −Σ log Pr(label | p) over the bags.

    Parameters
    ----------
    initializer
        The instances to start from. The paper's are "bags" or, for real labels, "top-label".
    likelihood
        Pr = 1 − |label − p| ("linear") or exp(−(label − p)²) ("gaussian").
    combine
        Predict by the "best" start or by the "mean" of those that found a concept. By default,
        the mean for classes and the best for real labels.
    scale
        Every s starts at `scale` / √features.
    e_step, optimizer
        The E-step, and what performs the M-step.
    stop
        "relative": when NLDD moves by less than `tolerance`, as in the paper's experiments.
        "strict": when NLDD stops falling, as in its Figure 1.
    rounds
        The most rounds, under either rule. The paper allows 10.
    """

    name = "emdd"

    e_step: milkit.EStep | str = "argmax"
    optimizer: milkit.Optimizer | str = "lbfgs:iterations=7,memory=3"
    stop: Literal["relative", "strict"] = "relative"
    tolerance: Fraction = 0.01
    rounds: Count = 5

    def search(self, data: milkit.Dataset, concepts: Floats) -> tuple[Floats, Floats]:
        e_step = milkit.EStep.resolve(self.e_step)
        optimizer = milkit.Optimizer.resolve(self.optimizer)
        bags = Collapsed.empty(data, concepts, self.likelihood, self.unit(data))

        starts = Starts(concepts, bags.expect(e_step, data, concepts))
        for _ in range(self.rounds):
            proposed = bags.maximise(optimizer, starts.concepts[starts.running], starts.places)
            before, after = starts.nldd, bags.expect(e_step, data, proposed)
            if self.stop == "strict":
                accepted = moving = after < before
            else:
                accepted = np.isfinite(after)
                moving = accepted & (abs(after - before) > self.tolerance * before)
            starts.advance(proposed, after, accepted, moving)
            if len(starts.running) == 0:
                break
        return starts.concepts, np.column_stack(starts.history)

    def bytes_per_start(self, data: milkit.Dataset) -> int:
        return super().bytes_per_start(data) + 8 * len(data) * (data.n_features + 4)
