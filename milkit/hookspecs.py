"""The hooks. Each only lists classes, and is called once, when its kind is first needed.

A plugin is a module that implements some of them. It is found through the entry-point group
``milkit.v1``, or loaded with ``milkit --plugin FILE``. The example under each hook is a whole
plugin, and is what ``milkit plugins new`` writes.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from milkit.components import EStep, Initializer, Kernel, Optimizer, Selector
    from milkit.data.reading import Reader
    from milkit.estimator import Estimator

hookspec = pluggy.HookspecMarker("milkit")
hookimpl = pluggy.HookimplMarker("milkit")
"""Marks a function as a plugin's implementation of the hook that has its name."""


@hookspec
def milkit_algorithms() -> "Sequence[type[Estimator]]":
    '''List subclasses of `milkit.Estimator`, for ``--algo``.

    ```python
    from dataclasses import dataclass
    from typing import Annotated

    import numpy as np

    import milkit
    from milkit.typing import Floats, Positive


    @dataclass
    class Plane(milkit.Predictor):
        """What is learnt. Its fields are what a model file holds."""

        weights: Annotated[Floats, "features"]
        bias: float

        def scores(self, data: milkit.Dataset) -> Floats:
            return bag_means(data) @ self.weights + self.bias


    @dataclass
    class MeanRidge(milkit.Estimator):
        """Ridge regression on each bag's mean instance."""

        name = "mean-ridge"
        predictor = Plane
        penalty: Positive = 1.0

        def learn(self, data: milkit.Dataset, rng: np.random.Generator) -> Plane:
            means = bag_means(data)
            centred = means - means.mean(axis=0)
            gram = centred.T @ centred + self.penalty * np.eye(data.n_features)
            weights = np.linalg.solve(gram, centred.T @ data.y)
            threshold = 0.5 if data.task == "classification" else 0
            return Plane(weights, float((data.y - means @ weights).mean() - threshold))


    def bag_means(data: milkit.Dataset) -> Floats:
        return np.array([bag.instances.mean(axis=0, dtype=float) for bag in data])


    @milkit.hookimpl
    def milkit_algorithms() -> list[type[milkit.Estimator]]:
        return [MeanRidge]
    ```
    '''
    return []


@hookspec
def milkit_initializers() -> "Sequence[type[Initializer]]":
    '''List subclasses of `milkit.Initializer`, for ``--initializer``.

    ```python
    from dataclasses import dataclass

    import numpy as np

    import milkit
    from milkit.typing import Count, Ints


    @dataclass
    class SmallestBags(milkit.Initializer):
        """Every instance of the `count` smallest positive bags, which are the least ambiguous."""

        name = "smallest-bags"
        count: Count = 5

        def __call__(self, data: milkit.Dataset, rng: np.random.Generator) -> Ints:
            bags = rng.permutation(np.flatnonzero(data.y >= data.y.mean()))
            by_size = bags[np.argsort(data.bag_sizes[bags], kind="stable")]
            return data.rows_of(by_size[: self.count])


    @milkit.hookimpl
    def milkit_initializers() -> list[type[milkit.Initializer]]:
        return [SmallestBags]
    ```
    '''
    return []


@hookspec
def milkit_e_steps() -> "Sequence[type[EStep]]":
    '''List subclasses of `milkit.EStep`, for ``--e-step``.

    ```python
    from dataclasses import dataclass

    import milkit
    from milkit.typing import Floats, NonNegative


    @dataclass
    class NearBest(milkit.PerBagEStep):
        """Equal weights on the instances that score within `margin` of the bag's best."""

        name = "near-best"
        margin: NonNegative = 0.1

        def weigh(self, scores: Floats) -> Floats:
            near = scores >= scores.max() - self.margin
            weights: Floats = near / near.sum()
            return weights


    @milkit.hookimpl
    def milkit_e_steps() -> list[type[milkit.EStep]]:
        return [NearBest]
    ```
    '''
    return []


@hookspec
def milkit_optimizers() -> "Sequence[type[Optimizer]]":
    '''List subclasses of `milkit.Optimizer`, for ``--optimizer``.

    ```python
    from dataclasses import dataclass

    import numpy as np

    import milkit
    from milkit.typing import Count, Floats


    @dataclass
    class BoldDriver(milkit.Optimizer):
        """Steepest descent, whose step grows after a success and shrinks after a failure."""

        name = "bold-driver"
        iterations: Count = 30

        def __call__(self, objective: milkit.Objective, starts: Floats) -> Floats:
            points, (values, gradients) = starts, objective(starts)
            steps = np.full((len(starts), 1), 0.1, starts.dtype)
            for _ in range(self.iterations):
                tried = points - steps * gradients
                new_values, new_gradients = objective(tried)
                better = (new_values < values)[:, None]
                points = np.where(better, tried, points)
                gradients = np.where(better, new_gradients, gradients)
                values = np.fmin(values, new_values)
                steps = np.where(better, steps * 1.5, steps / 4)
            return points


    @milkit.hookimpl
    def milkit_optimizers() -> list[type[milkit.Optimizer]]:
        return [BoldDriver]
    ```
    '''
    return []


@hookspec
def milkit_kernels() -> "Sequence[type[Kernel]]":
    '''List subclasses of `milkit.Kernel` or `milkit.BagKernel`, for ``--kernel``.

    ```python
    from dataclasses import dataclass

    import numpy as np
    from scipy.spatial.distance import cdist

    import milkit
    from milkit.typing import Floats, Positive


    @dataclass
    class Exponential(milkit.Kernel):
        """exp(−‖a − b‖ / (`width` √features))."""

        name = "exponential"
        width: Positive = 1.0

        def __call__(self, a: Floats, b: Floats) -> Floats:
            return np.asarray(np.exp(-cdist(a, b) / (self.width * np.sqrt(a.shape[1]))))


    @milkit.hookimpl
    def milkit_kernels() -> list[type[milkit.Kernel]]:
        return [Exponential]
    ```
    '''
    return []


@hookspec
def milkit_selectors() -> "Sequence[type[Selector]]":
    '''List subclasses of `milkit.Selector`, for ``--selector``.

    ```python
    from dataclasses import dataclass

    import numpy as np

    import milkit
    from milkit.typing import Count, Ints


    @dataclass
    class FirstErrors(milkit.Selector):
        """The first subset, and up to `count` of the bags that it gets wrong."""

        name = "first-errors"
        count: Count = 20

        def __call__(self, learner: milkit.Learner, data: milkit.Dataset, first: Ints) -> Ints:
            if (outcome := learner(first)) is None:
                return first
            wrong = np.setdiff1d(np.flatnonzero(~outcome.correct), first)
            grown = np.concatenate([first, wrong[: self.count]])
            return first if learner(grown) is None else grown


    @milkit.hookimpl
    def milkit_selectors() -> list[type[milkit.Selector]]:
        return [FirstErrors]
    ```
    '''
    return []


@hookspec
def milkit_readers() -> "Sequence[type[Reader]]":
    '''List subclasses of `milkit.Reader`, which every command that takes data consults.

    ```python
    import json
    from dataclasses import dataclass
    from pathlib import Path

    import milkit


    @dataclass
    class JsonLines(milkit.Reader):
        """One bag a line: {"id": "a", "label": 1, "instances": [[0.5, 2], [1, 3]]}."""

        name = "json-lines"
        suffixes = (".jsonl",)

        def __call__(self, path: Path, options: milkit.ReadOptions) -> milkit.Dataset:
            bags = []
            for number, line in enumerate(path.read_bytes().splitlines(), 1):
                try:
                    bag = json.loads(line)
                    bags.append(milkit.Bag(bag["instances"], bag["id"], bag.get("label")))
                except (ValueError, LookupError, TypeError) as error:
                    raise milkit.MilkitError(f"{path}, line {number}: {error!r}") from error
            return milkit.Dataset.from_bags(bags, allow_missing=options.allow_missing)


    @milkit.hookimpl
    def milkit_readers() -> list[type[milkit.Reader]]:
        return [JsonLines]
    ```
    '''
    return []
