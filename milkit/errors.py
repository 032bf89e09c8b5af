"""Errors and warnings that are meant for users, and the wording they share."""

import difflib
import importlib
import warnings
from collections.abc import Iterable
from types import ModuleType


class MilkitError(ValueError):
    """A mistake in the input or the settings. The message says what to do."""


class MilkitWarning(UserWarning):
    """Something legal that the user should know about."""


def warn(message: str) -> None:
    """Issue a `MilkitWarning`, which the command line prints on stderr."""
    warnings.warn(message, MilkitWarning, stacklevel=3)


def listing(items: Iterable[object], limit: int = 5) -> str:
    """Quote the first few items and count the rest."""
    names = [repr(str(item)) for item in items]
    rest = f" and {len(names) - limit} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + rest


def unknown(what: str, name: str, known: Iterable[str]) -> MilkitError:
    """Build the error for a name that does not exist, with the nearest one that does."""
    choices = sorted(known)
    nearest = difflib.get_close_matches(name.lower(), choices, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    available = listing(choices, limit=25) or "none"
    return MilkitError(f"Unknown {what} {name!r}.{hint} Available: {available}.")


def import_extra(module: str, extra: str) -> ModuleType:
    """Import an optional dependency, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise MilkitError(
            f"This needs the {extra!r} extra ({error}). "
            f'In milkit\'s source folder, run: pip install ".[{extra}]"'
        ) from error
