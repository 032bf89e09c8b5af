"""Small random data, as algorithms see it."""

import numpy as np
from hypothesis import strategies as st

import milkit

seeds = st.integers(0, 2**16)
bag_sizes = st.lists(st.integers(1, 6), min_size=2, max_size=8)


def random_bags(seed, sizes, width=3, real=False):
    """Standard normal bags with alternating classes, or with real labels from 0 to 1."""
    rng = np.random.default_rng(seed)
    labels = np.arange(len(sizes)) % 2.0
    if real:
        labels = np.r_[0, 1, rng.uniform(size=len(sizes) - 2)]
    bags = [rng.standard_normal((size, width)) for size in sizes]
    return milkit.Dataset.from_bags(bags, labels, task="regression" if real else None)
