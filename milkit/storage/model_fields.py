"""What a field's annotation says about its stored value. A model file never names a class."""

import dataclasses
from collections.abc import Sequence
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import numpy as np

from milkit import annotations
from milkit.errors import MilkitError

_CONTAINERS = (list, tuple, dict)
_KINDS: dict[Any, str] = {np.floating: "f", np.integer: "iu"}


def hints_of(cls: type) -> dict[str, Any]:
    """Return a class's annotations, with the axis names that they carry."""
    return get_type_hints(cls, include_extras=True)


def is_learnt(name: str) -> bool:
    """Say whether a component's attribute is fitted state, by scikit-learn's convention."""
    return name.endswith("_") and not name.startswith("_")


def record_classes(annotation: Any) -> list[Any]:
    """Return the dataclasses that an annotation allows, in order."""
    options = annotations.alternatives(annotation)
    return [option for option in options if dataclasses.is_dataclass(option)]


def item_annotation(annotation: Any, index: int) -> Any:
    """Return the annotation of an item of a list, a tuple or a dict."""
    for option in annotations.alternatives(annotation):
        origin, arguments = get_origin(option), [a for a in get_args(option) if a is not ...]
        if origin in (*_CONTAINERS, Sequence) and arguments:
            return arguments[-1 if origin is dict else min(index, len(arguments) - 1)]
    return Any


def check_field(name: str, value: Any, annotation: Any, axes: dict[str, int]) -> None:
    """Refuse a value that its annotation rules out. `axes` gathers the length of each axis."""
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value[()]
    if not any(_fits(value, option, axes) for option in annotations.alternatives(annotation)):
        found = type(value).__name__
        if isinstance(value, np.ndarray):
            found = f"{value.dtype} of shape {value.shape}"
        sizes = ", ".join(f"{size} {axis}" for axis, size in axes.items())
        raise MilkitError(
            f"The model's {name!r} is {found}, which does not fit its annotation"
            + (f" ({sizes})." if sizes else ".")
        )


def _fits(value: Any, option: Any, axes: dict[str, int]) -> bool:
    base, *extras = get_args(option) if get_origin(option) is Annotated else (option,)
    base = annotations.unaliased(base)
    origin = get_origin(base) or base
    if origin is np.ndarray:
        names = [extra for extra in extras if isinstance(extra, str)]
        return isinstance(value, np.ndarray | np.floating) and _array_fits(value, base, names, axes)
    if origin in _CONTAINERS:  # whose items are checked as they are read
        return isinstance(value, dict if origin is dict else list | tuple)
    if base is float and not extras:  # a learnt number need not be finite
        return isinstance(value, int | float | np.floating)
    return getattr(origin, "_is_protocol", False) or annotations.conforms(value, option)


def _array_fits(array: Any, array_type: Any, names: list[str], axes: dict[str, int]) -> bool:
    scalar = get_args(get_args(array_type)[-1])[0] if get_args(array_type) else None
    if array.dtype.kind not in _KINDS.get(get_origin(scalar) or scalar, array.dtype.kind):
        return False
    if names and array.ndim != len(names):
        return False
    return all(axes.setdefault(axis, n) == n for axis, n in zip(names, array.shape, strict=False))
