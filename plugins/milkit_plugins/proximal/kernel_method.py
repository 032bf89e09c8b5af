"""What ReGEC, its kin and the support vector machines share: a kernel, on selected features."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

import milkit
from milkit import Dataset, Kernel
from milkit.typing import Count, Ints
from milkit_plugins.bag_kernels import kernel_for
from milkit_plugins.proximal.screening import choose_features, feature_counts, screened

_WIDTHS = (1.0, 4.0, 0.25, 16.0, 0.0625, 64.0)  # the default first, since the first wins a tie


@dataclass(kw_only=True, eq=False, repr=False)
class KernelMethod(milkit.Estimator):
    """An algorithm that sees its data through a kernel."""

    kernel: Kernel | str | None = None
    features: Count | None = None

    def prepare(
        self, data: Dataset, rng: np.random.Generator
    ) -> tuple[Ints | None, Dataset, Kernel]:
        """Return the chosen features, the data with those alone, and the kernel fitted to that."""
        chosen = choose_features(data, self.features)
        view = screened(data, chosen)
        return chosen, view, kernel_for(self.kernel, view).fit(view, rng)

    def grid(self, data: Dataset) -> dict[str, Sequence[Any]]:
        grid: dict[str, Sequence[Any]] = {}
        kernel = kernel_for(None, data) if self.kernel is None else Kernel.resolve(self.kernel)
        if self.kernel is None and not data.is_table:
            grid["kernel"] = [kernel]
        if "width" in kernel.get_params():
            grid["kernel__width"] = _WIDTHS
        if self.features is None and (counts := feature_counts(data)):
            grid["features"] = counts
        return grid

    def set_params(self, **params: Any) -> Self:
        """Set parameters. Where no kernel was named, ``kernel__gamma`` means the Gaussian's."""
        reaches_in = any(key.startswith("kernel__") for key in params)
        if reaches_in and params.get("kernel", self.kernel) is None:
            params["kernel"] = "gaussian"
        return super().set_params(**params)
