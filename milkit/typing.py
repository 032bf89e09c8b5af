"""Annotations for plugin authors: arrays, and numbers whose range milkit checks."""

import math
from dataclasses import dataclass
from typing import Annotated, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

__all__ = ["Array", "Count", "Floats", "Fraction", "Ints", "NonNegative", "Positive", "Task"]

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Task: TypeAlias = Literal["classification", "regression"]


@dataclass(frozen=True)
class Range:
    """The values that a numeric parameter may take, and their description."""

    words: str
    low: float
    high: float = math.inf


Count: TypeAlias = Annotated[int, Range("a whole number, at least 1", 1)]
Positive: TypeAlias = Annotated[float, Range("a number above 0", math.ulp(0))]
NonNegative: TypeAlias = Annotated[float, Range("a number, at least 0", 0)]
Fraction: TypeAlias = Annotated[float, Range("a number from 0 to 1", 0, 1)]
