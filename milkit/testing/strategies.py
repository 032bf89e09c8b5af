"""Hypothesis strategies for Datasets."""

from typing import Any

import numpy as np
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from milkit.data.dataset import Dataset
from milkit.typing import Task

SEEDS = st.integers(0, 2**16)
PRECISIONS = st.sampled_from([np.float64, np.float32])
MODERATE = st.integers(-24, 24).map(lambda eighths: eighths / 8)  # readable, and rich in ties

_TEXT = st.one_of(
    st.sampled_from(["007", "7", "1e3", "NA", "1.10", "=1+1", "<b>x</b>", "a/b", ".", "%2F", " "]),
    st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1, max_size=6),
)


@st.composite
def datasets(draw: st.DrawFn, *, max_bags: int = 5) -> Dataset:
    """Generate any valid Dataset of finite instances, as a user might hand it to milkit.

    It may have labels of any kind or none, awkward ids, extreme values, names and columns.
    """
    sizes = draw(st.lists(st.integers(1, 4), min_size=1, max_size=max_bags))
    n_bags, n_instances, width = len(sizes), sum(sizes), draw(st.integers(1, 4))

    def texts(length: int, *, unique: bool = False) -> st.SearchStrategy[Any]:
        return st.lists(_TEXT, min_size=length, max_size=length, unique=unique)

    def numbers(dtypes: list[str], *shape: int) -> st.SearchStrategy[Any]:
        finite = {"allow_nan": False, "allow_infinity": False}
        return st.one_of(
            [arrays(dtype, shape, elements=finite if dtype[0] == "f" else None) for dtype in dtypes]
        )

    def columns(length: int) -> st.SearchStrategy[Any]:
        column = texts(length) | numbers(["i4", "f4", "?"], length) | numbers(["i8"], length, 2)
        return st.dictionaries(_TEXT, column, max_size=2)

    return Dataset(
        draw(numbers(["f8", "f4"], n_instances, width)),
        np.cumsum([0, *sizes]),
        draw(st.none() | numbers(["i8", "?", "f8"], n_bags) | texts(n_bags)),
        bag_ids=draw(texts(n_bags, unique=True)),
        feature_names=draw(st.none() | texts(width, unique=True)),
        instance_ids=draw(st.none() | texts(n_instances)),
        bag_columns=draw(columns(n_bags)),
        instance_columns=draw(columns(n_instances)),
    )


@st.composite
def training_sets(
    draw: st.DrawFn, *, task: Task | None = None, max_bag_size: int = 4, max_bags: int = 8
) -> Dataset:
    """Generate a Dataset such as an algorithm or a component receives.

    Its values are of order 1, and its labels run from 0 to 1 and include both. Instances may
    repeat and features may be constant. With ``max_bag_size=1`` it is a table.
    """
    sizes = draw(st.lists(st.integers(1, max_bag_size), min_size=2, max_size=max_bags))
    shape = (sum(sizes), draw(st.integers(1, 3)))
    instances = draw(arrays(draw(PRECISIONS), shape, elements=MODERATE, fill=st.nothing()))
    tasks: list[Task] = [task] if task else ["classification", "regression"]
    chosen = draw(st.sampled_from(tasks))
    levels = [0.0, 1.0] if chosen == "classification" else [0.0, 1.0, 0.25, 0.5, 0.75]
    labels = [0.0, 1.0, *(draw(st.sampled_from(levels)) for _ in sizes[2:])]
    return Dataset(instances, np.cumsum([0, *sizes]), draw(st.permutations(labels)), task=chosen)
