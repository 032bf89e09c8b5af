"""Progress of long work. It is shown only where the command line has asked for it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress

_display: "ContextVar[Progress | None]" = ContextVar("display", default=None)


@contextmanager
def progress(description: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Announce a piece of work; call the yielded function with the number of steps just done."""
    display = _display.get()
    if display is None:
        yield lambda steps: None
        return
    task = display.add_task(description, total=total)
    display.start()
    try:
        yield lambda steps: display.advance(task, steps)
    finally:
        display.remove_task(task)
        if not display.tasks:
            display.stop()


@contextmanager
def show_progress() -> Iterator[None]:
    """Draw progress bars on stderr, and erase each when its work is done."""
    from rich.console import Console
    from rich.progress import Progress

    token = _display.set(
        Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
    )
    try:
        yield
    finally:
        _display.reset(token)
