from dataclasses import dataclass

import numpy as np

import milkit
from milkit.typing import Floats, Positive


@dataclass
class Sparsemax(milkit.PerBagEStep):
    """The weights nearest to score / `temperature`: soft at the top, and exactly 0 below."""

    name = "sparsemax"
    temperature: Positive = 0.3

    def weigh(self, scores: Floats) -> Floats:
        heights = (scores - scores.max()) / self.temperature
        # The level below which weights vanish, if the best 1, 2, ... instances were to share them.
        levels = (np.cumsum(np.sort(heights)[::-1]) - 1) / np.arange(1, len(scores) + 1)
        weights: Floats = np.maximum(heights - levels.max(), 0)
        return weights
