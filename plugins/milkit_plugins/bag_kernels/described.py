"""Bag kernels that first describe each bag by one row. Their cost is linear in the instances."""

import copy
from abc import abstractmethod
from dataclasses import dataclass, field
from typing import Annotated, Literal, Self

import numpy as np

import milkit
from milkit.typing import Floats, Positive
from milkit_plugins.bag_kernels.lifting import instance_kernel

_QUANTILES = 64
_NOISE = 1e-5  # standardised features that differ by less than this differ only by rounding


@dataclass
class Spacing:
    """Puts the columns of a description on one footing: by their spread, or by their ranks."""

    centre: Annotated[Floats, "columns"]
    weights: Annotated[Floats, "columns"]
    quantiles: Annotated[Floats, "quantiles", "columns"] | None

    @classmethod
    def fit(cls, rows: Floats, ranked: bool) -> "Spacing":
        """Learn from the training bags' rows."""
        deviation = rows.std(axis=0)
        weights = (deviation > _NOISE) / np.maximum(deviation, _NOISE)
        levels = (np.arange(_QUANTILES) + 0.5) / _QUANTILES
        quantiles = np.quantile(rows, levels, axis=0, method="nearest") if ranked else None
        return cls(rows.mean(axis=0), weights, quantiles)

    def __call__(self, rows: Floats) -> Floats:
        if self.quantiles is None:
            return (rows - self.centre) * self.weights
        # Steep ramps rather than steps, so that a tie is a tie whichever way it was rounded.
        ranks, step = np.zeros_like(rows), np.empty_like(rows)
        steep = rows * (self.weights * 100)
        for quantile in self.quantiles * (self.weights * 100):
            ranks += np.clip(np.subtract(steep, quantile, out=step), -1, 1, out=step)
        return ranks / len(self.quantiles)


@dataclass
class DescribedKernel(milkit.BagKernel):
    """A kernel between the rows that `describe` gives. A model keeps one row a basis bag."""

    base: milkit.Kernel | str = "gaussian"
    width: Positive = 1.0
    scaling: Literal["standard", "rank"] = "standard"
    spacing_: Spacing | None = field(default=None, init=False, repr=False, compare=False)
    rows_: Annotated[Floats, "basis", "columns"] = field(init=False, repr=False, compare=False)

    @abstractmethod
    def describe(self, block: milkit.Dataset) -> Floats:
        """Return one row for each bag of a block."""

    @abstractmethod
    def row_length(self, data: milkit.Dataset) -> int:
        """Return the length of those rows."""

    def fit(self, data: milkit.Dataset, rng: np.random.Generator) -> Self:
        fitted, rows = copy.copy(self), self._describe_all(data)
        fitted.spacing_ = Spacing.fit(rows, ranked=self.scaling == "rank")
        sample = milkit.Dataset(fitted.spacing_(rows[rng.permutation(len(rows))[:512]]))
        return fitted.set_params(base=self._base.fit(sample, rng), width=1.0)

    def __call__(self, a: milkit.Dataset, b: milkit.Dataset) -> Floats:
        return self._base.checked(self._rows(a), self._rows(b))

    def anchor(self, basis: milkit.Dataset) -> Self:
        anchored = copy.copy(self)
        anchored.rows_ = self._rows(basis)
        return anchored

    def columns(self, data: milkit.Dataset) -> Floats:
        base = self._base
        return np.concatenate(data.map_blocks(lambda b: base.checked(self._rows(b), self.rows_)))

    @property
    def _base(self) -> milkit.Kernel:
        return instance_kernel(self.base, self.width)

    def _describe_all(self, data: milkit.Dataset) -> Floats:
        milkit.require_memory(
            3 * 8 * len(data) * self.row_length(data), f"The {self.name} kernel", "use emdd"
        )
        return np.concatenate(data.map_blocks(self.describe))

    def _rows(self, data: milkit.Dataset) -> Floats:
        rows = self._describe_all(data)
        return rows if self.spacing_ is None else self.spacing_(rows)
