"""What every plugin class shares: a name, typed parameters, and a command-line spelling."""

import copy
import dataclasses
import inspect
import re
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self, get_type_hints

from milkit import annotations, registry
from milkit.errors import MilkitError, unknown

_SPELLING = re.compile(r"(?P<name>[^=]*?)(?::(?P<settings>[^:=]*=.*))?", re.DOTALL)


class Parameter(NamedTuple):
    """A constructor argument. `slot` is the kind of component that it takes, if any."""

    annotation: Any
    default: Any
    slot: "type[Configurable] | None"


class Configurable:
    """A class that the registry can name, and whose parameters can be set from text."""

    name: ClassVar[str]
    kind: ClassVar[str]

    @classmethod
    def resolve(cls, spelling: "Self | str") -> Self:
        """Return the component that ``[DISTRIBUTION:]NAME[:KEY=VALUE,...]`` spells.

        A component is returned as it is, so this reads a slot whichever way it was filled.
        """
        if not isinstance(spelling, str):
            found = spelling
        elif match := _SPELLING.fullmatch(spelling):
            found = registry.find(cls.kind, match["name"].strip()).cls()
            if match["settings"]:
                configure(found, re.split(r",(?=[^,=]*=)", match["settings"]))
        else:
            raise MilkitError(f"Write the {cls.kind} {spelling!r} as NAME:KEY=VALUE,KEY=VALUE.")
        if not isinstance(found, cls):
            raise MilkitError(f"{spelling!r} does not fit here: the slot takes {cls.__name__}.")
        return found

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters; with `deep`, those of components too, as ``slot__name``."""
        params = {name: getattr(self, name) for name in parameters(type(self))}
        for name in list(params) if deep else ():
            try:
                part = _part(self, name)
            except MilkitError:
                continue  # fit reports a misspelt component; listing parameters must not fail
            if part is not None:
                params |= {f"{name}__{key}": value for key, value in part.get_params().items()}
        return params

    def set_params(self, **params: Any) -> Self:
        """Set parameters. ``slot__name`` reaches into a component, even one given as text."""
        for key in sorted(params, key=lambda key: key.count("__")):
            name, _, inner = key.partition("__")
            _parameter(self, name)
            value = params[key]
            if inner:
                value = copy.deepcopy(_required_part(self, name)).set_params(**{inner: value})
            setattr(self, name, value)
        return self


def parameters(cls: type) -> dict[str, Parameter]:
    """Return a class's parameters, read from its constructor and annotations."""
    return _read_parameters(cls)


@cache
def _read_parameters(cls: type) -> dict[str, Parameter]:
    hints = get_type_hints(cls, include_extras=True)
    fields = dataclasses.fields(cls) if dataclasses.is_dataclass(cls) else ()
    factories = {f.name: f.default_factory for f in fields if callable(f.default_factory)}
    found = {}
    for name, argument in inspect.signature(cls).parameters.items():
        default = factories[name]() if name in factories else argument.default
        guess = type(default) if isinstance(default, int | float | str) else Any
        annotation = hints.get(name, guess)
        slots = [
            option
            for option in annotations.alternatives(annotation)
            if isinstance(option, type) and issubclass(option, Configurable)
        ]
        found[name] = Parameter(annotation, default, slots[0] if slots else None)
    return found


def configure(owner: Configurable, settings: list[str]) -> None:
    """Apply ``KEY=VALUE`` settings, reading each value as its parameter's type."""
    for setting in sorted(settings, key=lambda text: text.partition("=")[0].count("__")):
        key, equals, text = (part.strip() for part in setting.partition("="))
        if not equals:
            raise MilkitError(f"Write the setting {setting!r} as KEY=VALUE.")
        key = key.replace("-", "_")
        *path, name = key.split("__")
        target = owner
        for slot in path:
            target = _required_part(target, slot)
        owner.set_params(**{key: _parse(target, name, text)})


def _parse(owner: Any, name: str, text: str) -> Any:
    return annotations.parse(text, _parameter(owner, name).annotation)


def check_params(owner: Configurable) -> None:
    """Refuse a value of the wrong type or range, or a component in the wrong slot."""
    for name, parameter in parameters(type(owner)).items():
        value = getattr(owner, name)
        spelt = parameter.slot is not None and isinstance(value, str)
        if not spelt and not annotations.conforms(value, parameter.annotation):
            raise MilkitError(
                f"The parameter {name!r} of {title(owner)} must be "
                f"{annotations.describe(parameter.annotation)}, not {value!r}."
            )
        if isinstance(part := _part(owner, name), Configurable):
            check_params(part)


def title(owner: Configurable) -> str:
    """Name a component in a message: ``the kernel 'gaussian'``."""
    return f"the {owner.kind} {getattr(owner, 'name', type(owner).__name__)!r}"


def _parameter(owner: Any, name: str) -> Parameter:
    known = parameters(type(owner))
    if name not in known:
        raise unknown(f"{getattr(owner, 'name', type(owner).__name__)} parameter", name, known)
    return known[name]


def _part(owner: Any, name: str) -> Any:
    """Return the component or estimator that a parameter holds, or None for a plain value."""
    value, slot = getattr(owner, name), parameters(type(owner))[name].slot
    if slot is not None and isinstance(value, str):
        return slot.resolve(value)
    return value if hasattr(value, "get_params") and not isinstance(value, type) else None


def _required_part(owner: Any, name: str) -> Any:
    _parameter(owner, name)
    if (part := _part(owner, name)) is None:
        raise MilkitError(f"Give {name!r} a component before setting that component's parameters.")
    return part
