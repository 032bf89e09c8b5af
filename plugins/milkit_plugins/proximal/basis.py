"""The basis of a kernel method: which rows it is made of, and passes over data against it."""

from collections.abc import Callable
from itertools import islice

import numpy as np

import milkit
from milkit import Dataset, Initializer, Kernel
from milkit.typing import Floats, Ints
from milkit_plugins.initializers import KMeans
from milkit_plugins.kernels import Linear

FULL_BASIS = 2000  # rows; the eigenproblem of that many takes a few seconds
_LANDMARKS_A_FEATURE = 45  # of each class: more dimensions take more landmarks to cover
_LANDMARKS_AT_MOST = 256
_BLOCKS_AT_ONCE = 8
_PIECE = 1024
_SQUARES_HELD = 12  # moments, penalty, eigenvectors and LAPACK's workspace
_IDS_SHOWN = 8


def both_sides(initializer: Initializer | str, data: Dataset, rng: np.random.Generator) -> Ints:
    """Return the bags that an initializer chooses for each side, whichever of them is positive."""
    choose, seed = Initializer.resolve(initializer).checked, rng.integers(2**32)
    sides = (data, data.with_labels(1 - data.y, data.task))
    rows = [choose(side, np.random.default_rng(seed)) for side in sides]
    return np.unique(data.bags_of(np.concatenate(rows)))


def choose_landmarks(
    initializer: Initializer | str | None, kernel: Kernel, data: Dataset, rng: np.random.Generator
) -> Ints | None:
    """Return the bags of a reduced basis, or None if the basis need not be reduced."""
    if initializer is not None:
        return both_sides(initializer, data, rng)
    if min(data.shape if isinstance(kernel, Linear) else [len(data)]) <= FULL_BASIS:
        return None
    count = min(_LANDMARKS_A_FEATURE * max(data.n_features, 2), _LANDMARKS_AT_MOST)
    return both_sides(KMeans(count), data, rng)


def make_basis(kernel: Kernel, data: Dataset, landmarks: Ints | None) -> Dataset:
    """Return the landmarks or all the data; for planes, orthonormal axes that span the data."""
    if landmarks is not None:
        basis = data[landmarks]
    elif not isinstance(kernel, Linear):
        basis = data
    elif data.n_features < len(data):
        basis = Dataset(np.eye(data.n_features))
    else:
        basis = Dataset(np.linalg.qr(np.asarray(data.instances, np.float64).T).Q.T)
    require_basis(len(basis))
    return basis


def require_basis(size: int) -> None:
    """Refuse a basis whose square matrices would not fit in memory."""
    milkit.require_memory(
        _SQUARES_HELD * 8 * size**2,
        f"A basis of {size:,} rows",
        "choose fewer, as with --initializer kmeans:count=100",
    )


def expand(columns: Floats) -> Floats:
    """Return φ = [1, K(x, basis)] for each row of kernel columns."""
    return np.column_stack([np.ones(len(columns)), columns])


def roughness(gram: Floats) -> Floats:
    """Return R, for which zᵀRz is the squared norm of a surface in the kernel's space."""
    padded = np.zeros((len(gram) + 1, len(gram) + 1))
    padded[1:, 1:] = gram
    return padded


def summarise(
    kernel: Kernel, basis: Dataset, data: Dataset, moments: Callable[[Floats, Floats], Floats]
) -> tuple[Floats, Floats]:
    """Return the sum of ``moments(φ, y)`` over the data, and R. The kernel is anchored already."""
    gram = kernel.columns(basis)
    if basis is data:
        return require_finite(kernel, moments(expand(gram), data.y)), roughness(gram)
    return sum_moments(kernel, data, moments), roughness(gram)


def sum_moments(
    kernel: Kernel, data: Dataset, moments: Callable[[Floats, Floats], Floats]
) -> Floats:
    """Add up ``moments(φ, y)`` over blocks, in order, holding only a few of them at once."""

    def of_block(block: Dataset) -> Floats:
        parts = (moments(expand(kernel.columns(piece)), piece.y) for piece in _pieces(block))
        return sum(parts, np.zeros(()))

    blocks = data.blocks()
    total: Floats = np.zeros(())
    while batch := list(islice(blocks, _BLOCKS_AT_ONCE)):
        for part in milkit.map_threads(of_block, batch):
            total = total + part
    return require_finite(kernel, total)


def require_finite(kernel: Kernel, values: Floats) -> Floats:
    """Return values that were computed from a kernel, or say that it overflowed."""
    if not np.isfinite(values).all():
        raise milkit.MilkitError(
            f"The kernel {kernel.name!r} gives values that are not finite, or too large to square. "
            "Change its parameters."
        )
    return values


def map_columns(kernel: Kernel, data: Dataset, function: Callable[[Floats], Floats]) -> Floats:
    """Return ``function(K(bags, basis))`` for all bags, never holding the whole matrix."""

    def of_block(block: Dataset) -> Floats:
        return np.concatenate([function(kernel.columns(piece)) for piece in _pieces(block)])

    return np.concatenate(data.map_blocks(of_block))


def _pieces(block: Dataset) -> list[Dataset]:
    """Cut a block into runs of bags whose kernel columns stay in the cache."""
    if len(block) <= _PIECE:
        return [block]
    return [block[start : start + _PIECE] for start in range(0, len(block), _PIECE)]


def describe_kept(what: str, ids: list[str], n_seen: int) -> str:
    """Say how many of the training bags a model keeps, and name the first."""
    named = ", ".join(ids[:_IDS_SHOWN]) + (", ..." if len(ids) > _IDS_SHOWN else "")
    return f"{what} {len(ids):,} of {n_seen:,} training bags ({len(ids) / n_seen:.1%}): {named}"
