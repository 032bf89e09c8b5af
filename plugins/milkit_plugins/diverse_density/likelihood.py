"""−log Pr(label | p), where p is a bag's affinity, in log space so that it stays finite."""

from typing import Literal, TypeAlias

import numpy as np

from milkit.typing import Floats

Likelihood: TypeAlias = Literal["linear", "gaussian"]

# A start sits exactly on an instance. If a negative bag shares it, 1 − p must not be 0.
_NEAREST = 1e-5
# Affinities below exp(−60) count for nothing in a sum, and would underflow into slow subnormals.
FARTHEST = 60.0


def complement(log_p: Floats) -> tuple[Floats, Floats]:
    """Return log(1 − p), and its derivative in log p."""
    clipped = np.clip(log_p, -FARTHEST, -_NEAREST)
    p = np.exp(clipped)
    q, near = 1 - p, p > 0.9
    q[near] = -np.expm1(clipped[near])  # slow, so kept for where 1 − p cancels
    return np.where(p < 1e-7, -p, np.log(q)), -p / q


def loss(
    likelihood: Likelihood, labels: Floats, log_p: Floats, log_q: Floats
) -> tuple[Floats, Floats, Floats]:
    """Return each bag's loss, and its derivatives in log p and in log q, where q = 1 − p."""
    if likelihood == "gaussian":
        return *_gaussian(labels, log_p), np.zeros_like(log_p)
    p = np.exp(np.clip(log_p, -FARTHEST, 0))
    positive, negative = labels == 1, labels == 0
    losses = -np.where(positive, log_p, log_q)
    by_p, by_q = -positive.astype(p.dtype), -negative.astype(p.dtype)
    if (between := ~(positive | negative)).any():
        probability = np.maximum(1 - abs(labels - p), 1e-12)
        losses = np.where(between, -np.log(probability), losses)
        by_p = np.where(between, np.sign(p - labels) * p / probability, by_p)
    return losses, by_p, by_q


def nldd(likelihood: Likelihood, labels: Floats, log_p: Floats) -> tuple[Floats, Floats]:
    """Return each start's NLDD from (starts, bags) log-affinities, and its derivatives in them."""
    if likelihood == "gaussian":
        losses, slopes = _gaussian(labels, log_p)
    else:
        log_q, q_by_p = complement(log_p)
        losses, by_p, by_q = loss(likelihood, labels, log_p, log_q)
        slopes = by_p + by_q * q_by_p
    return losses.sum(axis=1), slopes


def _gaussian(labels: Floats, log_p: Floats) -> tuple[Floats, Floats]:
    p = np.exp(np.maximum(log_p, -FARTHEST / 2))  # half as far, since p is squared
    miss = p - labels
    return miss * miss, 2 * miss * p
