"""A third-party algorithm that offers nothing special, and that can watch or spoil its own fits."""

import os
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

import milkit
from milkit.typing import Floats


def means(data):
    sums = [np.add.reduceat(block.instances, block.bag_offsets[:-1]) for block in data.blocks()]
    return np.c_[np.concatenate(sums) / data.bag_sizes[:, None], np.ones(len(data))]


@dataclass
class Weights(milkit.Predictor):
    weights: Floats

    def scores(self, data):
        return means(data) @ self.weights


@dataclass
class BagMeans(milkit.Estimator):
    """Ridge regression on each bag's mean."""

    name = "bag-means"
    predictor = Weights
    fits: ClassVar[list] = []
    interrupt_at: ClassVar[int | None] = None

    ridge: float = 1.0
    fault: str = ""

    def learn(self, data, rng):
        if len(self.fits) == self.interrupt_at:
            raise KeyboardInterrupt
        if self.fault == "crash":
            os._exit(1)
        if self.fault:
            raise RuntimeError(self.fault)
        x, y = means(data), data.y - 0.5 * (data.task == "classification")
        noise = 1e-3 * rng.standard_normal(x.shape[1])  # so that the seed shows in the result
        weights = np.linalg.solve(x.T @ x + self.ridge * np.eye(x.shape[1]), x.T @ y) + noise
        self.fits.append((data.bag_ids.tolist(), weights))
        return Weights(weights)

    def grid(self, data):
        return {"ridge": [0.1, 100.0]}


@milkit.hookimpl
def milkit_algorithms():
    return [BagMeans]
