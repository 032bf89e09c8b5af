"""Threads over blocks and batches, with BLAS held to one thread beneath them.

Work is always cut into the same pieces and only their scheduling varies, so no result depends on
the number of threads.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar, copy_context
from functools import cache
from typing import Any, TypeVar

from milkit.errors import MilkitError

Item = TypeVar("Item")
Result = TypeVar("Result")

_threads = ContextVar("threads", default=1)
_abandoned: ContextVar[threading.Event | None] = ContextVar("abandoned", default=None)


def map_threads(function: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """Apply `function` to each item, in order, on the threads that ``n_jobs`` allows.

    Calls may nest: the outermost one that has several items takes the threads.
    """
    if _threads.get() == 1 or len(items) < 2:
        return [_unless_abandoned(function, item) for item in items]
    abandoned = threading.Event()

    def run(item: Item) -> Result:
        _threads.set(1)
        _abandoned.set(abandoned)
        return _unless_abandoned(function, item)

    with ThreadPoolExecutor(_threads.get()) as pool:
        try:
            futures = [pool.submit(copy_context().run, run, item) for item in items]
            return [future.result() for future in futures]
        finally:
            abandoned.set()  # after Ctrl-C or an error, running items stop at their next block


def _unless_abandoned(function: Callable[[Item], Result], item: Item) -> Result:
    abandoned = _abandoned.get()
    if abandoned is not None and abandoned.is_set():
        raise CancelledError
    return function(item)


def thread_count() -> int:
    """Return the number of threads that `map_threads` would use."""
    return _threads.get()


def count_jobs(n_jobs: int) -> int:
    """Resolve scikit-learn's convention, in which -1 is every core and -2 all but one."""
    if n_jobs == 0:
        raise MilkitError("The number of jobs cannot be 0. Use 1 for one core, or -1 for all.")
    if n_jobs > 0:
        return n_jobs
    from joblib import cpu_count

    return max(int(cpu_count()) + 1 + n_jobs, 1)


@contextmanager
def use_threads(n_jobs: int | None) -> Iterator[None]:
    """Let `map_threads` use `n_jobs` threads; None keeps the enclosing setting."""
    token = _threads.set(_threads.get() if n_jobs is None else count_jobs(n_jobs))
    try:
        with _single_threaded_blas:
            yield
    finally:
        _threads.reset(token)


@cache
def _native_pools() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


class _SingleThreadedBlas:
    """BLAS's thread count belongs to the process, so the last fit to leave restores it."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._users = 0
        self._limit = ExitStack()

    def __enter__(self) -> None:
        with self._lock:
            if self._users == 0:
                self._limit.enter_context(_native_pools().limit(limits=1))
            self._users += 1

    def __exit__(self, *exception: object) -> None:
        with self._lock:
            self._users -= 1
            if self._users == 0:
                self._limit.close()


_single_threaded_blas = _SingleThreadedBlas()
