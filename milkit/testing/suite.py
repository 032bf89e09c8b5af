"""Runs the laws of a component's kind."""

import textwrap
from collections.abc import Iterator
from importlib import import_module
from typing import Any

from sklearn.base import clone

from milkit import registry
from milkit.configurable import Configurable, check_params, parameters, title
from milkit.errors import MilkitError
from milkit.testing.laws import Law, require

_EXAMPLES = 40
_EXAMPLES_OF_ALGORITHMS = 6  # for each kind of label; each is a whole fit, or several


def check(component: Configurable | type[Configurable], *, examples: int | None = None) -> None:
    """Raise AssertionError, with the smallest example, if a component breaks its contract.

    Parameters
    ----------
    component
        An algorithm, initializer, E-step, optimizer, kernel, selector or reader, or its class.
        It need not be registered.
    examples
        How many to try for each law; by default 40, or 6 of each kind of label for an algorithm.
        They are seeded, so a failure repeats.
    """
    __tracebackhide__ = True
    instance = component() if isinstance(component, type) else component
    broken = [report(*verdict) for verdict in verdicts(instance, examples) if verdict[1]]
    if broken:
        raise AssertionError(f"In {title(instance)}:\n" + "\n".join(broken))


def verdicts(component: Configurable, examples: int | None) -> Iterator[tuple[str, str | None]]:
    """Yield each law's statement, and an account of how it fails or else None."""
    kind = getattr(component, "kind", None)
    if kind not in registry.HOOKS:
        raise MilkitError(f"{component!r} is not an algorithm, a component or a reader.")
    laws = import_module(f"milkit.testing.kinds.{kind.replace('-', '_')}").LAWS
    usual = _EXAMPLES_OF_ALGORITHMS if kind == "algorithm" else _EXAMPLES
    with registry.offering(type(component)):
        for position, law in enumerate([Law(_can_be_registered), *laws]):
            fault = law.refute(component, examples or usual)
            yield law.statement, fault
            if fault and position < 2:  # a kind's first law is one on which the others rest
                return


def report(statement: str, fault: str | None) -> str:
    """Write a verdict for a person."""
    return (
        f"FAILED  {statement}\n{textwrap.indent(fault, ' ' * 8)}"
        if fault
        else f"ok      {statement}"
    )


def _can_be_registered(component: Any) -> None:
    """It has a name, and parameters that can be read, set and cloned."""
    fault = registry.fault_of(type(component), component.kind)
    require(fault is None, f"{type(component).__name__} {fault}.")
    check_params(component)
    twin = clone(component)
    for name in parameters(type(component)):
        value = getattr(twin, name)
        kept = twin.set_params(**{name: value}).get_params()[name]
        require(kept is value, f"get_params does not return what set_params gave {name!r}.")
