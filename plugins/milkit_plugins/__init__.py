"""The bundled plugins. They use milkit's public names only, as any other plugin would.

Each hook imports its families when it is called, so that reading a file loads no algorithm.
"""

from importlib import import_module
from typing import Any

import milkit

__all__: list[str] = []


def _offered(kind: type, *families: str) -> list[Any]:
    """Return the classes of one kind that some families export."""
    modules = [import_module(f"{__name__}.{family}") for family in families]
    exported = [getattr(module, name) for module in modules for name in module.__all__]
    return [cls for cls in exported if issubclass(cls, kind)]


@milkit.hookimpl
def milkit_algorithms() -> list[Any]:
    families = ("diverse_density", "proximal", "incremental", "baselines", "rivals", "composite")
    return _offered(milkit.Estimator, *families)


@milkit.hookimpl
def milkit_initializers() -> list[Any]:
    return _offered(milkit.Initializer, "initializers")


@milkit.hookimpl
def milkit_e_steps() -> list[Any]:
    return _offered(milkit.EStep, "e_steps")


@milkit.hookimpl
def milkit_optimizers() -> list[Any]:
    return _offered(milkit.Optimizer, "optimizers")


@milkit.hookimpl
def milkit_kernels() -> list[Any]:
    return _offered(milkit.Kernel, "kernels", "bag_kernels")


@milkit.hookimpl
def milkit_selectors() -> list[Any]:
    return _offered(milkit.Selector, "selectors")


@milkit.hookimpl
def milkit_readers() -> list[Any]:
    return _offered(milkit.Reader, "readers")
