"""SciPy's minimisers, one start at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

from scipy import optimize

import milkit
from milkit.typing import Count, Floats


@dataclass
class ScipyMinimize(milkit.PerStartOptimizer):
    """``scipy.optimize.minimize`` with a gradient `method`, for at most `iterations`."""

    name = "scipy"
    method: Literal["L-BFGS-B", "BFGS", "CG"] = "L-BFGS-B"
    iterations: Count = 20

    def minimize(self, function: Callable[[Floats], tuple[float, Floats]], start: Floats) -> Floats:
        settings: dict[str, Any] = {"method": self.method, "options": {"maxiter": self.iterations}}
        found: Floats = optimize.minimize(function, start.astype(float), jac=True, **settings).x
        return found if function(found)[0] <= function(start)[0] else start
