"""The laws of a kernel, between instances or between bags."""

import copy
import io
import json

import h5py
import numpy as np

from milkit.components import BagKernel, Kernel
from milkit.data.dataset import Dataset
from milkit.storage.model_decoding import Decoder
from milkit.storage.model_encoding import Encoder
from milkit.testing.laws import (
    Case,
    Law,
    require,
    require_finite,
    require_same,
    require_untouched,
    show,
)
from milkit.testing.strategies import training_sets
from milkit.typing import Floats

_ROUNDING = 1e-3  # the root of a squared distance in float32 is good to no more than this


def gives_a_matrix(kernel: Kernel, data: Dataset) -> None:
    """It returns a finite (len(a), len(b)) matrix."""
    fitted = _fitted(kernel, data)
    require_finite(_matrix(fitted, data, data[1:]), "The similarities")
    require_finite(_matrix(fitted, data[:1], data), "The similarities")


def is_symmetric(kernel: Kernel, data: Dataset) -> None:
    """It is symmetric and, unless it says `definite = False`, positive semi-definite."""
    fitted = _fitted(kernel, data)
    gram = _matrix(fitted, data, data)
    require_same(gram, gram.T, "It is not symmetric. Here are k(a, b) and k(b, a)", _ROUNDING)
    least = np.linalg.eigvalsh(gram)[0]
    require(
        not fitted.definite or least >= -_ROUNDING * max(abs(gram).max(), 1),
        f"The matrix {show(gram)} has the eigenvalue {least:.4g}. "
        "If that is meant, give the class the attribute `definite = False`.",
    )


def depends_on_the_pair(kernel: Kernel, data: Dataset) -> None:
    """A similarity depends on its own pair alone, and not on the order of a bag's instances."""
    fitted = _fitted(kernel, data)
    gram = _matrix(fitted, data, data)
    part = _matrix(fitted, data[:1], data[1:])
    require_same(part, gram[:1, 1:], "One row, computed alone and with the rest", _ROUNDING)
    turned = Dataset.from_bags([bag.instances[::-1] for bag in data])
    require_same(_matrix(fitted, turned, data), gram, "Bags reversed, and as they were", _ROUNDING)


def fits_a_copy(kernel: Kernel, data: Dataset) -> None:
    """`fit` and `anchor` are repeatable, and leave the kernel and the data as they were."""
    used = copy.deepcopy(kernel)
    before = dict(vars(used))
    require_untouched(lambda given: _fitted(used, given).anchor(given).columns(given), data)
    changed = [name for name, value in vars(used).items() if value is not before.get(name)]
    require(not changed, f"They set {changed} on the kernel itself. Return a changed copy.")
    first, second = (_matrix(_fitted(used, data), data, data) for _ in range(2))
    require_same(first, second, "One seed gave two matrices")


def survives_saving(kernel: Kernel, data: Dataset) -> None:
    """`columns` gives the similarities to the basis, and the same after saving and loading."""
    fitted = _fitted(kernel, data)
    anchored = fitted.anchor(data[1:])
    columns = anchored.columns(data)
    require_same(columns, _matrix(fitted, data, data[1:]), "columns and __call__ differ", _ROUNDING)
    with h5py.File(io.BytesIO(), "w") as file:
        stored = json.loads(json.dumps(Encoder(file).value(anchored)))
        loaded = Decoder(file).value("kernel", stored, Kernel, {})
    require_same(
        loaded.columns(data),
        columns,
        "Only attributes that end in an underscore are saved. The columns, after and before",
    )


def _fitted(kernel: Kernel, data: Dataset) -> Kernel:
    fitted = kernel.fit(data, np.random.default_rng(0))
    require(isinstance(fitted, Kernel), f"fit must return a kernel, not {fitted!r}.")
    return fitted


def _matrix(kernel: Kernel, a: Dataset, b: Dataset) -> Floats:
    if isinstance(kernel, BagKernel):
        return kernel.checked(a, b)
    return kernel.checked(np.asarray(a.instances, np.float64), np.asarray(b.instances, np.float64))


def _examples(kernel: Kernel) -> list[Case]:
    return [{"data": training_sets(max_bag_size=3 if isinstance(kernel, BagKernel) else 1)}]


_TESTS = (gives_a_matrix, is_symmetric, depends_on_the_pair, fits_a_copy, survives_saving)
LAWS = [Law(test, _examples) for test in _TESTS]
