"""Work in other processes, on this machine or on a Dask cluster, through joblib."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import Context, ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from milkit import registry
from milkit.errors import MilkitError, MilkitWarning, import_extra
from milkit.memory import memory_budget, use_memory
from milkit.threads import Item, Result, count_jobs, map_threads, thread_count

_CONNECT_SECONDS = 5
_on_cluster = ContextVar("on_cluster", default=False)


@contextmanager
def use_cluster(address: str) -> Iterator[None]:
    """Send starts and folds to the Dask scheduler at `address` for a ``with`` block."""
    from joblib import parallel_config

    distributed = import_extra("distributed", "dask")
    try:
        client = distributed.Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise MilkitError(
            f"No Dask scheduler answers at {address} ({error}). Start one with `dask scheduler`."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=2 * _CONNECT_SECONDS)
        except TimeoutError as error:
            raise MilkitError(
                f"The Dask scheduler has no workers. Start some with `dask worker {address}`."
            ) from error
        token = _on_cluster.set(True)
        try:
            with parallel_config(backend="dask", client=client):
                yield
        finally:
            _on_cluster.reset(token)


def map_batches(
    function: Callable[[Item], Result], batches: Sequence[Item], bytes_each: int = 0
) -> list[Result]:
    """Apply `function` to each batch: on the cluster if there is one, else on threads.

    Batches that need too many `bytes_each` to run side by side take turns, and leave the threads
    to the work inside them.
    """
    if _on_cluster.get():
        return list(map_workers(function, batches, n_jobs=-1))
    if bytes_each * thread_count() > memory_budget() // 2:
        return [function(batch) for batch in batches]
    return map_threads(function, batches)


def map_workers(
    function: Callable[[Item], Result], items: Sequence[Item], n_jobs: int | None
) -> Iterator[Result]:
    """Yield `function` of each item, in order, from worker processes or from the cluster."""
    from joblib import Parallel, delayed

    n_workers = -1 if _on_cluster.get() else min(count_jobs(n_jobs or 1), len(items))
    if n_workers in (0, 1):
        yield from map(function, items)
        return
    plugins = _PluginFiles(registry.plugin_files())
    errands = (_Errand(plugins, memory_budget(), function, item) for item in items)
    pool = Parallel(n_workers, return_as="generator", batch_size=1)
    for result, messages in pool(delayed(_Errand.run)(errand) for errand in errands):
        for message in messages:
            warnings.warn(message, stacklevel=2)
        yield result


@dataclass
class _PluginFiles:
    """Loads the same plugin files in whichever process unpickles it."""

    paths: list[Path]

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.paths = state["paths"]
        for path in self.paths:
            registry.load_plugin(path)


@dataclass
class _Errand:
    """One call, with the settings that a fresh process lacks."""

    plugins: _PluginFiles  # first, so that the classes in the fields below can be unpickled
    memory: int
    function: Callable[[Any], Any]
    item: Any

    def run(self) -> tuple[Any, list[Warning | str]]:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", MilkitWarning)
            return Context().run(self._call), [warning.message for warning in caught]

    def _call(self) -> Any:
        with use_memory(self.memory):
            return self.function(self.item)
