"""The model that both support vector machines learn."""

from dataclasses import dataclass
from typing import Annotated

import milkit
from milkit import Dataset, Findings, Kernel
from milkit.typing import Floats, Ints
from milkit_plugins.proximal.basis import map_columns
from milkit_plugins.proximal.screening import screened


@dataclass(kw_only=True)
class Expansion(milkit.Predictor):
    """K(x, basis)·weights + bias, on the `chosen` features, by a kernel anchored on the basis."""

    kernel: Kernel
    chosen: Annotated[Ints, "chosen"] | None
    weights: Annotated[Floats, "basis"]
    bias: float
    notes: list[str]

    def scores(self, data: Dataset) -> Floats:
        view = screened(data, self.chosen)
        return map_columns(self.kernel, view, lambda columns: columns @ self.weights + self.bias)

    def findings(self) -> Findings:
        return Findings(notes=self.notes, features=self.chosen)
