from dataclasses import dataclass

import numpy as np

import milkit
from milkit.typing import Count, Ints


@dataclass
class Farthest(milkit.Initializer):
    """Up to `count` instances of positive bags, each the farthest from those before it."""

    name = "farthest"
    count: Count = 16

    def __call__(self, data: milkit.Dataset, rng: np.random.Generator) -> Ints:
        rows = data.rows_of(np.flatnonzero(data.y >= data.y.mean()))
        points = data.instances[rows]
        chosen, gaps = [int(rng.integers(len(rows)))], np.full(len(rows), np.inf)
        while len(chosen) < self.count:
            gaps = np.minimum(gaps, np.linalg.norm(points - points[chosen[-1]], axis=1))
            if gaps.max() == 0:  # only copies of the chosen instances are left
                break
            chosen.append(int(gaps.argmax()))
        return rows[chosen]
