"""The five component contracts.

A component implements ``__call__``. Algorithms go through ``checked``, which makes the same call
and reports a malformed result under the component's name.

The `Dataset` that a component receives is standardised. Its labels are 0 and 1 for classes, and
run from 0 to 1 for real labels.
"""

import copy
from abc import ABC, abstractmethod
from collections.abc import Callable
from itertools import pairwise
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np

from milkit.configurable import Configurable, title
from milkit.data.dataset import Dataset
from milkit.errors import MilkitError
from milkit.memory import require_memory
from milkit.typing import Array, Floats, Ints


class Initializer(Configurable, ABC):
    """Chooses rows to start from: DD's starts, a selector's first subset, kernel landmarks.

    It chooses for the positive side, the bags whose label is above the mean. An algorithm that
    needs both sides asks twice, the second time with the labels reversed.
    """

    kind = "initializer"

    @abstractmethod
    def __call__(self, data: Dataset, rng: np.random.Generator) -> Ints:
        """Return distinct rows of ``data.instances``, drawing on `rng` alone for randomness."""

    def checked(self, data: Dataset, rng: np.random.Generator) -> Ints:
        """Call the initializer, and check that it gave rows of the data."""
        return _checked_rows(self, self(data, rng), data.n_instances)


class EStep(Configurable, ABC):
    """Shares each bag's label among its instances, for many starts at once."""

    kind = "e-step"

    @abstractmethod
    def __call__(self, scores: Floats, offsets: Ints) -> Any:
        """Turn (instances, starts) scores, higher for a likelier key instance, into weights.

        The weights have the same shape, as an array or a SciPy sparse array. They are never
        negative, and sum to 1 over each bag ``offsets[i]:offsets[i + 1]`` in every column.
        """

    def checked(self, scores: Floats, offsets: Ints) -> Any:
        """Call the E-step, and check the shape of its weights."""
        return _checked_shape(self, self(scores, offsets), scores.shape)


class PerBagEStep(EStep):
    """An E-step written for one bag and one start at a time."""

    @abstractmethod
    def weigh(self, scores: Floats) -> Floats:
        """Turn the scores of one bag's instances into weights that sum to 1."""

    def __call__(self, scores: Floats, offsets: Ints) -> Floats:
        weights = np.empty_like(scores)
        for first, last in pairwise(offsets):
            for start, column in enumerate(scores[first:last].T):
                weights[first:last, start] = _checked_shape(self, self.weigh(column), column.shape)
        return weights


class Objective(Protocol):
    """One function to minimise for each start of a batch."""

    def __call__(self, points: Floats, /) -> tuple[Floats, Floats]:
        """Return the values (starts,) and gradients (starts, parameters), one point a start."""

    def subset(self, starts: Ints, /) -> "Objective":
        """Return the objective of some of the starts."""


class Optimizer(Configurable, ABC):
    """Minimises an objective from a batch of start points."""

    kind = "optimizer"

    @abstractmethod
    def __call__(self, objective: Objective, starts: Floats) -> Floats:
        """Return (starts, parameters) points, none with a higher value than its start."""

    def checked(self, objective: Objective, starts: Floats) -> Floats:
        """Call the optimizer, and check the shape of its points."""
        points = _checked_shape(self, self(objective, starts), starts.shape)
        return np.asarray(points, starts.dtype)


class PerStartOptimizer(Optimizer):
    """An optimizer written for one start at a time."""

    @abstractmethod
    def minimize(self, function: Callable[[Floats], tuple[float, Floats]], start: Floats) -> Floats:
        """Return a minimiser of ``function(point) -> (value, gradient)``."""

    def __call__(self, objective: Objective, starts: Floats) -> Floats:
        def solve(index: int) -> Floats:
            single = objective.subset(np.array([index]))

            def function(point: Floats) -> tuple[float, Floats]:
                values, gradients = single(point[None].astype(starts.dtype))
                return float(values[0]), gradients[0].astype(np.float64)

            return self.minimize(function, starts[index].astype(np.float64))

        return np.array([solve(index) for index in range(len(starts))], starts.dtype)


class Kernel(Configurable, ABC):
    """A symmetric, positive semi-definite similarity between instances.

    A kernel method calls `fit` on its training data, `anchor` on the bags that it keeps as its
    basis, and then `columns`. What a kernel learns goes in annotated attributes whose names end
    in an underscore, which are saved with the model.
    """

    kind = "kernel"
    definite: ClassVar[bool] = True  # False for a similarity that may have negative eigenvalues
    basis_: Dataset

    @abstractmethod
    def __call__(self, a: Any, b: Any) -> Floats:
        """Return the (len(a), len(b)) similarities of two (instances, features) arrays."""

    def checked(self, a: Any, b: Any) -> Floats:
        """Call the kernel, and check the shape of its matrix."""
        return np.asarray(_checked_shape(self, self(a, b), (len(a), len(b))), np.float64)

    def fit(self, data: Dataset, rng: np.random.Generator) -> Self:
        """Return a kernel with its data-driven settings filled in, leaving this one as it is."""
        return self

    def anchor(self, basis: Dataset) -> Self:
        """Return a copy that remembers as much of `basis` as `columns` needs."""
        anchored = copy.copy(self)
        anchored.basis_ = Dataset(basis.instances[:], basis.bag_offsets)
        return anchored

    def columns(self, data: Dataset) -> Floats:
        """Return the (bags, basis) matrix of similarities to the anchored basis."""
        if not data.is_table:
            raise MilkitError(
                f"The model compares single instances, with {title(self)}, but these bags hold "
                "several. Fit it on bags, or use a bag kernel."
            )
        _require_matrix(len(data), len(self.basis_))
        basis = np.asarray(self.basis_.instances, np.float64)
        return np.concatenate(
            data.map_blocks(lambda b: self.checked(np.asarray(b.instances, np.float64), basis))
        )


class BagKernel(Kernel):
    """A kernel between whole bags."""

    @abstractmethod
    def __call__(self, a: Dataset, b: Dataset) -> Floats:
        """Return the (len(a), len(b)) similarities of the bags of two Datasets."""

    def columns(self, data: Dataset) -> Floats:
        _require_matrix(len(data), len(self.basis_))
        return np.concatenate(data.map_blocks(lambda block: self.checked(block, self.basis_)))


class Outcome(NamedTuple):
    """How a learner that was trained on a subset does on every training bag."""

    correct: Array
    """(bags,) whether each is classified correctly."""
    distance: Floats
    """(bags,) how far each lies from its own class, in the learner's terms."""


class Learner(Protocol):
    """What a selector may ask of the algorithm that it serves."""

    def __call__(self, subset: Ints, /) -> Outcome | None:
        """Train on some bags and judge all of them; None if the subset cannot be learnt from."""


class Selector(Configurable, ABC):
    """Chooses the training bags that a model keeps."""

    kind = "selector"

    @abstractmethod
    def __call__(self, learner: Learner, data: Dataset, first: Ints) -> Ints:
        """Return distinct bags of `data`, in the order chosen, given a first subset of them."""

    def checked(self, learner: Learner, data: Dataset, first: Ints) -> Ints:
        """Call the selector, and check that it gave bags of the data."""
        return _checked_rows(self, self(learner, data, first), len(data))


def _require_matrix(n_bags: int, n_basis: int) -> None:
    what = f"A kernel matrix of {n_bags:,} by {n_basis:,}"
    require_memory(2 * 8 * n_bags * n_basis, what, "use regec or lssvm, which reduce their basis")


def _checked_shape(component: Configurable, result: Any, shape: tuple[int, ...]) -> Any:
    if np.shape(result) != shape:
        raise MilkitError(
            f"Expected shape {shape} from {title(component)}, not {np.shape(result)}."
        )
    return result if hasattr(result, "shape") else np.asarray(result)


def _checked_rows(component: Configurable, result: Any, limit: int) -> Ints:
    rows = np.asarray(result)
    is_vector = rows.ndim == 1 and rows.size > 0 and rows.dtype.kind in "iu"
    if not (is_vector and rows.min() >= 0 and rows.max() < limit):
        raise MilkitError(
            f"Expected one or more row numbers from 0 to {limit - 1} from {title(component)}, "
            f"not {np.array2string(rows, threshold=8)}."
        )
    return rows.astype(np.int64)
