"""What a parameter's annotation means: how to parse, check and describe its values."""

import math
import numbers
from contextlib import suppress
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import numpy as np

from milkit.typing import Range

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_WORDS = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
_LIST_SEPARATOR = "+"


def unaliased(annotation: Any) -> Any:
    """See through a name made by a ``type`` statement, such as NumPy's NDArray from 2.5 on."""
    alias = get_origin(annotation) or annotation
    if not hasattr(alias, "__value__"):
        return annotation
    arguments = get_args(annotation)
    return unaliased(alias.__value__[arguments] if arguments else alias.__value__)


def alternatives(annotation: Any) -> tuple[Any, ...]:
    """Return the members of a union, or the annotation alone."""
    annotation = unaliased(annotation)
    if get_origin(annotation) not in (Union, UnionType):
        return (annotation,)
    return tuple(option for member in get_args(annotation) for option in alternatives(member))


def parse(text: str, annotation: Any) -> Any:
    """Read command-line text as the first alternative that takes it; else leave it as text."""
    options = alternatives(annotation)
    if NoneType in options and text.lower() == "none" and not conforms(text, annotation):
        return None
    for option in options:
        with suppress(ValueError, KeyError):
            return _parse_as(text, option)
    return text


def _parse_as(text: str, option: Any) -> Any:
    origin, arguments = get_origin(option), get_args(option)
    if origin is Annotated:
        return _parse_as(text, unaliased(arguments[0]))
    if origin is Literal:
        return {str(choice).lower(): choice for choice in arguments}[text.lower()]
    if origin in (tuple, list):
        return origin(parse(part, arguments[0]) for part in text.split(_LIST_SEPARATOR))
    if option is bool:
        return _TRUTH[text.lower()]
    if option in (int, float, str):
        return option(text)
    raise ValueError(text)


def conforms(value: Any, annotation: Any) -> bool:
    """Say whether a value is of the annotated type and within its range."""
    return any(_is(value, option) for option in alternatives(annotation))


def _is(value: Any, option: Any) -> bool:
    origin, arguments = get_origin(option), get_args(option)
    if origin is Annotated:
        ranges = [extra for extra in arguments if isinstance(extra, Range)]
        return conforms(value, arguments[0]) and all(r.low <= value <= r.high for r in ranges)
    if origin is Literal:
        return value in arguments
    if origin in (tuple, list):
        return isinstance(value, tuple | list) and all(conforms(v, arguments[0]) for v in value)
    if option is bool:
        return isinstance(value, bool | np.bool_)
    if option is int:
        return isinstance(value, numbers.Integral)
    if option is float:
        return isinstance(value, numbers.Real) and math.isfinite(value)
    return option is Any or not isinstance(option, type) or isinstance(value, option)


def describe(annotation: Any) -> str:
    """Say in words which values an annotation allows."""
    return " or ".join(map(_describe, alternatives(annotation)))


def _describe(option: Any) -> str:
    origin, arguments = get_origin(option), get_args(option)
    if origin is Annotated:
        return arguments[1].words if isinstance(arguments[1], Range) else describe(arguments[0])
    if origin is Literal:
        return " or ".join(map(repr, arguments))
    if origin in (tuple, list):
        return f"a list joined by {_LIST_SEPARATOR!r}, each {describe(arguments[0])}"
    if option is NoneType:
        return "none"
    return _WORDS.get(option) or str(getattr(option, "__name__", option))


def spell(value: Any) -> str:
    """Write a value as the command line takes it."""
    if isinstance(value, tuple | list):
        return _LIST_SEPARATOR.join(map(spell, value))
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)
