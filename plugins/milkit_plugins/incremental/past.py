"""The rows of earlier batches, as far as a model still knows them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from milkit import Dataset, Kernel
from milkit.typing import Floats
from milkit_plugins.proximal.basis import expand
from milkit_plugins.proximal.eigenproblems import JITTER, class_moments


@dataclass
class Past:
    """A few stand-in rows with the same G and H as all the rows that a model did not keep.

    Their kernel values are exact against the model's basis. Against any other bag they are those
    of its projection onto that basis: Nyström's approximation.
    """

    kernel: Kernel
    constant: Floats
    projection: Floats
    y: Floats

    @classmethod
    def of(cls, kernel: Kernel, moments: Floats, gram: Floats, labels: Floats) -> Self:
        """Factor the moments, less the share of the basis, which has that `gram` and `labels`."""
        values, vectors = np.linalg.eigh(moments - class_moments(expand(gram), labels))
        rows = np.concatenate(np.sqrt(np.maximum(values, 0))[:, :, None] * vectors.mT)
        projection = rows[:, 1:] @ np.linalg.pinv(gram, JITTER, hermitian=True)
        return cls(kernel, rows[:, 0], projection, np.repeat([1.0, 0.0], len(gram) + 1))

    def columns(self, bags: Dataset) -> Floats:
        """Return the (stand-ins, bags) kernel matrix."""
        return self.projection @ self.kernel.columns(bags).T

    def moments(self, basis: Dataset) -> Floats:
        """Return G and H against another basis."""
        return class_moments(np.column_stack([self.constant, self.columns(basis)]), self.y)
