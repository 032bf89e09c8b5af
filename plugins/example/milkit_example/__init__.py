"""The hooks. Each imports its class when it is called, so that other commands start quickly."""

import milkit


@milkit.hookimpl
def milkit_initializers() -> list[type]:
    from milkit_example.farthest import Farthest

    return [Farthest]


@milkit.hookimpl
def milkit_e_steps() -> list[type]:
    from milkit_example.sparsemax import Sparsemax

    return [Sparsemax]


@milkit.hookimpl
def milkit_optimizers() -> list[type]:
    from milkit_example.rprop import Rprop

    return [Rprop]


@milkit.hookimpl
def milkit_kernels() -> list[type]:
    from milkit_example.cauchy import Cauchy

    return [Cauchy]


@milkit.hookimpl
def milkit_selectors() -> list[type]:
    from milkit_example.condense import Condense

    return [Condense]


@milkit.hookimpl
def milkit_algorithms() -> list[type]:
    from milkit_example.key_logistic import KeyLogistic

    return [KeyLogistic]
