"""The hooks. Each only lists classes, and is called once, when its kind is first needed.

A plugin is a module that implements some of them::

    @milkit.hookimpl
    def milkit_kernels():
        return [Cauchy]

It is found through the entry-point group ``milkit.v1``, or loaded with ``milkit --plugin FILE``.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import pluggy

if TYPE_CHECKING:
    from milkit.components import EStep, Initializer, Kernel, Optimizer, Selector
    from milkit.data.reading import Reader
    from milkit.estimator import Estimator

hookspec = pluggy.HookspecMarker("milkit")
hookimpl = pluggy.HookimplMarker("milkit")


@hookspec
def milkit_algorithms() -> "Sequence[type[Estimator]]":
    """List subclasses of `milkit.Estimator`, for ``--algo``."""
    return []


@hookspec
def milkit_initializers() -> "Sequence[type[Initializer]]":
    """List subclasses of `milkit.Initializer`, for ``--initializer``."""
    return []


@hookspec
def milkit_e_steps() -> "Sequence[type[EStep]]":
    """List subclasses of `milkit.EStep`, for ``--e-step``."""
    return []


@hookspec
def milkit_optimizers() -> "Sequence[type[Optimizer]]":
    """List subclasses of `milkit.Optimizer`, for ``--optimizer``."""
    return []


@hookspec
def milkit_kernels() -> "Sequence[type[Kernel]]":
    """List subclasses of `milkit.Kernel`, for ``--kernel``."""
    return []


@hookspec
def milkit_selectors() -> "Sequence[type[Selector]]":
    """List subclasses of `milkit.Selector`, for ``--selector``."""
    return []


@hookspec
def milkit_readers() -> "Sequence[type[Reader]]":
    """List subclasses of `milkit.Reader`, which every command that takes data consults."""
    return []
