from dataclasses import dataclass

import numpy as np

import milkit
from milkit.typing import Count, Ints


@dataclass
class Condense(milkit.Selector):
    """Adds the worst-classified bag, until none is wrong or `additions` have been tried."""

    name = "condense"
    additions: Count = 20

    def __call__(self, learner: milkit.Learner, data: milkit.Dataset, first: Ints) -> Ints:
        kept, outcome = first, learner(first)
        untried = ~np.isin(np.arange(len(data)), first)
        for _ in range(self.additions):
            if outcome is None or not (wrong := untried & ~outcome.correct).any():
                break
            worst = np.flatnonzero(wrong)[outcome.distance[wrong].argmax()]
            untried[worst] = False
            if (improved := learner(np.append(kept, worst))) is not None:
                kept, outcome = np.append(kept, worst), improved
        return kept
