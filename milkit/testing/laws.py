"""A law that a component must obey, and the search for the smallest example that breaks it."""

import copy
import textwrap
import traceback
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import hypothesis
import numpy as np
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from milkit.data.dataset import Dataset
from milkit.errors import MilkitError, MilkitWarning
from milkit.threads import use_threads

_SHRINKS_PER_EXAMPLE = 5
_BAGS_SHOWN = 8

Case = dict[str, st.SearchStrategy[Any]]


class Broken(AssertionError):
    """A law does not hold. The message says what was found instead."""


@dataclass(frozen=True)
class Law:
    """A function of a component and an example, whose docstring is what it asserts.

    `cases` gives, for a component, one or more sets of strategies for the other arguments.
    """

    test: Callable[..., None]
    cases: Callable[[Any], list[Case]] = lambda component: [{}]

    @property
    def statement(self) -> str:
        return (self.test.__doc__ or self.test.__name__).splitlines()[0]

    def refute(self, component: Any, examples: int) -> str | None:
        """Return an account of the smallest failure, or None if none is found."""
        faults = (self._search(component, case, examples) for case in self.cases(component))
        return next(filter(None, faults), None)

    def _search(self, component: Any, case: Case, examples: int) -> str | None:
        faults: dict[str, str | None] = {}
        smallest: list[str] = []
        shrinks = 0

        def fails(example: dict[str, Any]) -> bool:
            nonlocal shrinks
            shown = "\n".join(f"{name} = {show(value)}" for name, value in example.items())
            # One verdict for each example, or hypothesis would reject a random component as flaky.
            if shown not in faults:
                shrinks += bool(smallest)
                patient = shrinks <= _SHRINKS_PER_EXAMPLE * examples
                faults[shown] = self._fault(component, example) if patient else None
            if fault := faults[shown]:
                smallest[:] = [fault, "Smallest example:", textwrap.indent(shown, "  ")]
            return fault is not None

        if not case:
            return self._fault(component, {})
        settings = hypothesis.settings(
            max_examples=examples, database=None, deadline=None, derandomize=False
        )
        with suppress(NoSuchExample):
            hypothesis.find(st.fixed_dictionaries(case), fails, settings=settings, random=Random(0))
        return "\n".join(smallest) or None

    def _fault(self, component: Any, example: dict[str, Any]) -> str | None:
        try:
            with warnings.catch_warnings(), np.errstate(all="ignore"), use_threads(None):
                warnings.simplefilter("ignore", MilkitWarning)
                self.test(component, **copy.deepcopy(example))
        except (Broken, MilkitError) as error:
            return str(error)
        except Exception as error:
            return f"It raised {type(error).__name__}: {error}{_where(error, component)}"
        return None


def _where(error: Exception, component: Any) -> str:
    """Point at the last line of the component's own package that an error passed through."""
    package = type(component).__module__.partition(".")[0]
    places = [
        f" ({Path(frame.f_code.co_filename).name}, line {line})"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").partition(".")[0] == package
    ]
    return places[-1] if places else ""


def require(holds: Any, otherwise: str) -> None:
    """Break the law under test unless something holds."""
    if not holds:
        raise Broken(otherwise)


def require_same(found: Any, expected: Any, what: str, tolerance: float = 0) -> None:
    """Require two arrays to agree, to within a share of their largest value."""
    found, expected = np.asarray(found), np.asarray(expected)
    margin = tolerance * max(float(abs(expected[np.isfinite(expected)]).max(initial=0)), 1)
    if found.shape != expected.shape or not np.allclose(found, expected, 0, margin, equal_nan=True):
        raise Broken(f"{what}:\n  {show(found)}\n  {show(expected)}")


def require_finite(values: Any, what: str) -> None:
    """Require an array to hold neither NaN nor infinity."""
    if not np.isfinite(values).all():
        raise Broken(f"{what} must be finite, but are {show(values)}")


def require_untouched(call: Callable[[Dataset], object], data: Dataset) -> None:
    """Require a call to leave its Dataset as it was."""
    before = copy.deepcopy(data)
    call(data)
    require_same(data.instances, before.instances, "The instances, after and before")
    require_same(data.y, before.y, "The labels, after and before")
    require_same(data.bag_offsets, before.bag_offsets, "The offsets, after and before")


def show(value: Any) -> str:
    """Write part of an example compactly, arrays as Python lists."""
    if isinstance(value, Dataset):
        bags = [f"\n  label {bag.label}: {show(bag.instances)}" for bag in value]
        rest = f"\n  and {len(bags) - _BAGS_SHOWN} more" if len(bags) > _BAGS_SHOWN else ""
        return f"{len(value)} bags" + "".join(bags[:_BAGS_SHOWN]) + rest
    if isinstance(value, np.ndarray):
        text = np.array2string(value, separator=", ", formatter={"float_kind": "{:.8g}".format})
        return " ".join(text.split()) + (" in float32" if value.dtype == np.float32 else "")
    return f"[{', '.join(map(show, value))}]" if isinstance(value, list) else repr(value)
