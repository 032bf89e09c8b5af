"""Artificial data whose truth is known.

Each bag is drawn from a generator seeded by its number, so a set larger than memory is produced
as it is read. The hidden concept has its own seed: sets that differ only in `seed` share it, and
serve as training and test data.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from milkit.configurable import Configurable, check_params, configure
from milkit.data.dataset import Dataset
from milkit.data.lazy import LazyInstances
from milkit.errors import MilkitError, unknown
from milkit.memory import require_memory, worth_loading
from milkit.typing import Count, Floats, Fraction, NonNegative


class Generator(Configurable, ABC):
    """A family of artificial data sets."""

    kind = "generator"

    def generate(self, seed: int = 0) -> Dataset:
        """Check the settings, and draw a data set."""
        check_params(self)
        return self._draw(seed)

    @abstractmethod
    def _draw(self, seed: int) -> Dataset: ...


@dataclass
class _BagGenerator(Generator):
    """Bags of one size, of whose features only the first few matter."""

    bags: Count
    bag_size: Count
    features: Count
    relevant: Count
    concept_seed: int = 0

    @abstractmethod
    def _bag(self, seed: int, index: int) -> Floats: ...

    def _dataset(self, seed: int, labels: Any, **details: Any) -> Dataset:
        offsets = np.arange(self.bags + 1) * self.bag_size
        lazy = LazyInstances.by_bag(offsets, self.features, np.float32, partial(self._bag, seed))
        names = [f"x{column + 1}" for column in range(self.features)]
        instances = lazy[:] if worth_loading(4 * lazy.nbytes) else lazy
        return Dataset(instances, offsets, labels, feature_names=names, **details)

    def generate(self, seed: int = 0) -> Dataset:
        check_params(self)
        if self.relevant > self.features:
            raise MilkitError(f"relevant={self.relevant} is more than features={self.features}.")
        require_memory(32 * self.bag_size * self.features + 100 * self.bags, "Generating this set")
        return super().generate(seed)


@dataclass
class Planted(_BagGenerator):
    """Standard normal instances; every other bag has one that lies near a hidden concept.

    The concept is ±2 in the first `relevant` features, and a key instance strays from it by
    `noise`. The bag column `key_instance` is the key's position, or -1 in a negative bag.
    """

    name = "planted"
    bags: Count = 100
    bag_size: Count = 10
    features: Count = 20
    relevant: Count = 5
    noise: NonNegative = 0.1

    def _key(self, seed: int, index: int) -> int:
        rng = np.random.default_rng([seed, index, 2])
        return int(rng.integers(self.bag_size)) if index % 2 else -1

    def _bag(self, seed: int, index: int) -> Floats:
        rng = np.random.default_rng([seed, index, 1])
        instances = rng.standard_normal((self.bag_size, self.features), np.float32)
        if (key := self._key(seed, index)) >= 0:
            concept = np.random.default_rng(self.concept_seed).choice([-2, 2], self.relevant)
            instances[key, : self.relevant] = rng.normal(concept, self.noise)
        return instances

    def _draw(self, seed: int) -> Dataset:
        keys = np.array([self._key(seed, index) for index in range(self.bags)])
        return self._dataset(seed, (keys >= 0).astype(int), bag_columns={"key_instance": keys})


@dataclass
class Affinity(_BagGenerator):
    """Real-valued binding strengths from a Lennard-Jones potential (Amar and others, 2001).

    An instance binds by the mean, over the first `relevant` features, of a potential that peaks
    at 1; a bag's label is its strongest instance. `scales` is the number of distinct weights
    that the relevant features have in that mean.
    """

    name = "affinity"
    bags: Count = 92
    bag_size: Count = 4
    features: Count = 166
    relevant: Count = 160
    scales: Count = 1

    @cached_property
    def _receptor(self) -> tuple[Floats, Floats, Floats]:
        rng = np.random.default_rng(self.concept_seed)
        sigma, wall = rng.uniform(1.5, 2, self.features), rng.uniform(10, 15, self.features)
        weights = 1.0 + rng.integers(self.scales, size=self.features)
        weights[self.relevant :] = 0
        return sigma, wall, weights / weights.sum()

    def _bag(self, seed: int, index: int) -> Floats:
        rng = np.random.default_rng([seed, index, 1])
        sigma, wall, weights = self._receptor
        shape = (self.bag_size, self.features)
        # How far the best instance may fall short of the optimum sets the bag's label.
        least = 5 * rng.uniform() ** 2
        reach = rng.permutation(np.r_[least, rng.uniform(least, 6, self.bag_size - 1)])
        shortfall = rng.uniform(size=shape) * reach[:, None]
        shortfall = np.where(weights > 0, shortfall, rng.uniform(0, 6, shape))
        return np.asarray(wall - 2 ** (1 / 6) * sigma - shortfall, np.float32)

    def _draw(self, seed: int) -> Dataset:
        sigma, wall, weights = self._receptor
        ratios = ((sigma / (wall - self._bag(seed, bag))) ** 6 for bag in range(self.bags))
        labels = [(4 * (ratio - ratio**2) @ weights).max() for ratio in ratios]
        return self._dataset(seed, labels, task="regression")


@dataclass
class Chessboard(Generator):
    """A table of points on a board of `squares` by `squares`; `noise` of the labels are flipped."""

    name = "chessboard"
    rows: Count = 1000
    squares: Count = 4
    noise: Fraction = 0.0

    def _draw(self, seed: int) -> Dataset:
        require_memory(200 * self.rows, "Generating this set")
        rng = np.random.default_rng(seed)
        points = rng.uniform(0, self.squares, (self.rows, 2))
        labels = (points.astype(int).sum(axis=1) + (rng.uniform(size=self.rows) < self.noise)) % 2
        return Dataset(points, labels=labels, feature_names=["x", "y"])


GENERATORS: dict[str, type[Generator]] = {cls.name: cls for cls in (Affinity, Planted, Chessboard)}


def make_generator(kind: str, settings: list[str]) -> Generator:
    """Return a generator by name, with ``KEY=VALUE`` settings applied."""
    if kind not in GENERATORS:
        raise unknown("kind of data", kind, GENERATORS)
    generator = GENERATORS[kind]()
    configure(generator, settings)
    return generator


def generate(kind: str, /, seed: int = 0, **params: Any) -> Dataset:
    """Draw an ``"affinity"``, ``"planted"`` or ``"chessboard"`` set."""
    return make_generator(kind, []).set_params(**params).generate(seed)
