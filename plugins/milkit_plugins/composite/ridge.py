"""Kernel ridge regression that also gives each training bag's leave-one-out prediction."""

import numpy as np

import milkit
from milkit import Dataset, Kernel
from milkit.typing import Floats
from milkit_plugins.baselines.expansion import Expansion

_BASIS, _LEAST_BASIS = 512, 32
_PENALTIES = np.array([0.03, 0.1, 0.3, 1, 3, 10])  # relative to the kernel's variance


def fit_ridge(kernel: Kernel, data: Dataset, rng: np.random.Generator) -> tuple[Expansion, Floats]:
    """Fit the labels, with the penalty whose leave-one-out error is least.

    Return the model and its leave-one-out predictions. Past `_BASIS` bags, the basis is a sample.
    """
    per_column = 3 * 8 * len(data)
    milkit.require_memory(_LEAST_BASIS * per_column, f"Ridge on {len(data):,} bags", "use lssvm")
    size = min(_BASIS, len(data), milkit.memory_budget() // per_column)
    basis = np.sort(rng.permutation(len(data))[:size])
    kernel = kernel.fit(data, rng).anchor(data if size == len(data) else data[basis])
    columns = kernel.columns(data)

    # Coordinates in which the kernel is a dot product, turned to their principal axes.
    spectrum, axes = np.linalg.eigh(columns[basis])
    usable = spectrum > 1e-8 * max(spectrum[-1], 1e-8)
    to_coordinates = axes[:, usable] / np.sqrt(spectrum[usable])
    centre = columns.mean(axis=0)
    coordinates = (columns - centre) @ to_coordinates
    variances, turn = np.linalg.eigh(coordinates.T @ coordinates)
    coordinates = coordinates @ turn

    targets = data.y - data.y.mean()
    penalties = _PENALTIES * max(variances.sum() / len(data), 1e-8)
    gains = 1 / (variances[:, None] + penalties)
    slopes = gains * (targets @ coordinates)[:, None]
    leverage = coordinates**2 @ gains + 1 / len(data)
    misses = (targets[:, None] - coordinates @ slopes) / np.maximum(1 - leverage, 1e-9)
    best = (misses**2).sum(axis=0).argmin()

    weights = to_coordinates @ (turn @ slopes[:, best])
    bias = float(data.y.mean() - centre @ weights)
    model = Expansion(kernel=kernel, chosen=None, weights=weights, bias=bias, notes=[])
    return model, data.y - misses[:, best]
