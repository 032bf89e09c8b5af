"""The memory budget: what stays on disk, and what is refused before it is allocated."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from milkit.errors import MilkitError

_UNITS = {"K": 10**3, "M": 10**6, "G": 10**9, "T": 10**12}
_budget = ContextVar("budget", default=4 * _UNITS["G"])


def memory_budget() -> int:
    """Return the number of bytes that a fit may use for its arrays."""
    return _budget.get()


@contextmanager
def use_memory(size: int | str) -> Iterator[None]:
    """Set the memory budget, in bytes or as text such as ``"8GB"``, for a ``with`` block."""
    token = _budget.set(_parse_size(size) if isinstance(size, str) else size)
    try:
        yield
    finally:
        _budget.reset(token)


def require_memory(n_bytes: float, what: str, advice: str = "") -> None:
    """Refuse `what` if it would exceed the budget. `advice` says what would work instead."""
    if n_bytes > memory_budget():
        raise MilkitError(
            f"{what} needs {format_size(n_bytes)}, over the memory budget of "
            f"{format_size(memory_budget())}. Raise --memory{advice and ', or ' + advice}."
        )


def worth_loading(n_bytes: int) -> bool:
    """Say whether a matrix may be held whole, leaving room for folds and working arrays."""
    return n_bytes <= memory_budget() // 4


def format_size(n_bytes: float) -> str:
    """Spell a number of bytes in the largest unit that fits."""
    for prefix, unit in reversed(_UNITS.items()):
        if n_bytes >= unit:
            return f"{n_bytes / unit:,.1f} {prefix}B"
    return f"{n_bytes:.0f} bytes"


def _parse_size(text: str) -> int:
    match = re.fullmatch(r"(\d+\.?\d*|\.\d+) *([KMGT])(I?)B?", text.strip().upper())
    if not match:
        raise MilkitError(f"Cannot read the size {text!r}. Give it a unit, as in 500MB or 8GB.")
    number, prefix, binary = match.groups()
    unit = 1024 ** ("KMGT".index(prefix) + 1) if binary else _UNITS[prefix]
    return int(float(number) * unit)
