"""Loads plugins and resolves names. A faulty plugin is reported and breaks nothing else."""

import importlib.util
import inspect
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from os import PathLike
from pathlib import Path
from typing import Any, get_type_hints

import pluggy

from milkit import hookspecs
from milkit.errors import MilkitError, listing, unknown, warn

BUNDLED = "milkit"
HOOKS = {
    "algorithm": "milkit_algorithms",
    "initializer": "milkit_initializers",
    "e-step": "milkit_e_steps",
    "optimizer": "milkit_optimizers",
    "kernel": "milkit_kernels",
    "selector": "milkit_selectors",
    "reader": "milkit_readers",
}
_NAME = re.compile(r"\w[\w.-]*")


@dataclass(frozen=True)
class Entry:
    """A registered class and its provider. A plugin file's distribution is its file name."""

    cls: Any
    distribution: str
    version: str

    @property
    def name(self) -> str:
        return str(self.cls.name)

    @property
    def qualified_name(self) -> str:
        return f"{self.distribution}:{self.name}"

    def is_from(self, distribution: str) -> bool:
        """Compare names as installers do, to whom ``My_Plugin`` is ``my-plugin``."""
        ours, theirs = (
            re.sub(r"[-_.]+", "-", n).lower() for n in (self.distribution, distribution)
        )
        return ours == theirs

    def answers_to(self, name: str) -> bool:
        """Say whether ``name`` or ``distribution:name`` may mean this class."""
        distribution, _, bare = name.rpartition(":")
        return bare == self.name and (not distribution or self.is_from(distribution))


@dataclass
class _Plugins:
    manager: pluggy.PluginManager
    providers: dict[str, tuple[str, str]] = field(default_factory=dict)
    files: list[Path] = field(default_factory=list)
    entries: dict[str, list[Entry]] = field(default_factory=dict)

    def add(self, module: object, key: str, distribution: str, version: str) -> None:
        self._review_hooks(module, distribution)
        try:
            self.manager.register(module, key)
        except pluggy.PluginValidationError:
            self.manager.unregister(name=key)  # pluggy keeps the hooks that came before the fault
            raise
        self.providers[key] = (distribution, version)
        self.entries.clear()

    def _review_hooks(self, module: object, distribution: str) -> None:
        """Name the mistakes that pluggy passes over in silence."""
        hooks = {}
        for name, _ in inspect.getmembers(module, inspect.isroutine):
            marks = self.manager.parse_hookimpl_opts(module, name)
            if marks is not None or name.startswith("milkit_"):
                hooks[(marks and marks["specname"]) or name] = marks is not None
        for hook, marked in hooks.items():
            if hook not in HOOKS.values():
                warn(f"Plugin {distribution}: {unknown('hook', hook, HOOKS.values())}")
            elif not marked:
                warn(f"Plugin {distribution}: {hook} is ignored until it has @milkit.hookimpl.")
        if not hooks:
            warn(f"Plugin {distribution} has no hook. List its classes under @milkit.hookimpl.")


@cache
def _plugins() -> _Plugins:
    plugins = _Plugins(pluggy.PluginManager("milkit"))
    plugins.manager.add_hookspecs(hookspecs)
    for point in metadata.entry_points(group="milkit.v1"):
        name, version = (point.dist.name, point.dist.version) if point.dist else (point.name, "")
        try:
            plugins.add(point.load(), f"{name}:{point.name}", name, version)
        except (Exception, SystemExit) as error:
            warn(f"Plugin {name} ({point.value}) failed to load: {_explain(error)}")
    return plugins


def _explain(error: BaseException) -> str:
    """Give an error and the line of a plugin's own code at which it arose."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.name == "<module>" or frame.name in HOOKS.values()]
    where = f" ({Path(own[0].filename).name}, line {own[0].lineno})" if own else ""
    return f"{type(error).__name__}: {error}{where}"


def load_plugin(path: str | PathLike[str]) -> None:
    """Load one Python file as a plugin. milkit's worker processes will load it too."""
    file, plugins = Path(path).resolve(), _plugins()
    if file in plugins.files:
        return
    module_name = "milkit_plugin_file_" + re.sub(r"\W", "_", file.stem)
    spec = importlib.util.spec_from_file_location(module_name, file)
    if not file.is_file() or spec is None or spec.loader is None:
        raise MilkitError(f"The plugin {path} is not an existing .py file.")
    if module_name in sys.modules:
        raise MilkitError(f"Another plugin file is called {file.name}. Rename one of them.")
    module = sys.modules[module_name] = importlib.util.module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
        plugins.add(module, module_name, file.name, "")
    except (Exception, SystemExit) as error:
        del sys.modules[module_name]
        raise MilkitError(f"The plugin {path} failed to load: {_explain(error)}") from error
    plugins.files.append(file)


def plugin_files() -> list[Path]:
    """Return the files that `load_plugin` has loaded."""
    return list(_plugins().files)


def entries(kind: str) -> list[Entry]:
    """Return the registered classes of one kind, the bundled ones first."""
    plugins = _plugins()
    if kind not in plugins.entries:
        found: list[Entry] = []
        for hook in getattr(plugins.manager.hook, HOOKS[kind]).get_hookimpls():
            for entry in _listed(hook, kind, *plugins.providers[hook.plugin_name]):
                if all(entry.qualified_name != other.qualified_name for other in found):
                    found.append(entry)
                else:
                    warn(f"Plugin {entry.distribution} lists the {kind} {entry.name!r} twice.")
        plugins.entries[kind] = sorted(found, key=lambda e: (e.distribution != BUNDLED, e.name))
        bundled = {entry.name for entry in found if entry.distribution == BUNDLED}
        for entry in found:
            if entry.distribution != BUNDLED and entry.name in bundled:
                warn(
                    f"Plugin {entry.distribution} reuses the name of the bundled {kind} "
                    f"{entry.name!r}. Ask for the plugin's as {entry.qualified_name!r}."
                )
    return plugins.entries[kind]


def _listed(hook: pluggy.HookImpl, kind: str, distribution: str, version: str) -> list[Entry]:
    try:
        classes = list(hook.function())  # type: ignore[call-overload]
    except (Exception, SystemExit) as error:
        warn(
            f"Plugin {distribution}: {HOOKS[kind]} did not return a list of classes. "
            + _explain(error)
        )
        return []
    found = []
    for cls in classes:
        if fault := fault_of(cls, kind):
            warn(f"Plugin {distribution}: {HOOKS[kind]} lists {cls!r}, which {fault}.")
        else:
            found.append(Entry(cls, distribution, version))
    return found


def fault_of(cls: Any, kind: str) -> str | None:
    """Say what keeps a class from being registered, if anything does."""
    if not isinstance(cls, type) or getattr(cls, "kind", None) != kind:
        return f"is not a subclass of milkit's {kind} class"
    if not isinstance(name := getattr(cls, "name", None), str) or not _NAME.fullmatch(name):
        return "needs a `name` made of letters, digits and hyphens"
    if inspect.isabstract(cls):
        return f"does not implement {listing(cls.__abstractmethods__)}"  # type: ignore[attr-defined]
    if any(p.default is p.empty for p in inspect.signature(cls).parameters.values()):
        return "has a parameter without a default"
    if getattr(getattr(cls, "__dataclass_params__", None), "frozen", False):
        return "is a frozen dataclass, whose parameters cannot be set"
    try:
        get_type_hints(cls)
    except Exception as error:
        return f"has an annotation that cannot be evaluated ({error})"
    return None


def find(kind: str, name: str) -> Entry:
    """Look up ``name`` or ``distribution:name``. A bare name means the bundled class, if any."""
    known = entries(kind)
    matches = [entry for entry in known if entry.answers_to(name)]
    if not matches:
        raise unknown(kind, name, {e.qualified_name if ":" in name else e.name for e in known})
    if len(matches) > 1 and matches[0].distribution != BUNDLED:
        choices = listing(entry.qualified_name for entry in matches)
        raise MilkitError(f"Several plugins offer the {kind} {name!r}. Choose one of {choices}.")
    return matches[0]


def entry_of(cls: Any) -> Entry | None:
    """Return the entry of a class, or None if no plugin lists it."""
    return next((entry for entry in entries(cls.kind) if entry.cls is cls), None)


@contextmanager
def offering(cls: Any) -> Iterator[None]:
    """Register a class for a ``with`` block, if no plugin lists it, so that it can be saved."""
    listed = entries(cls.kind)
    if entry_of(cls) is None:
        _plugins().entries[cls.kind] = [*listed, Entry(cls, cls.__module__, "")]
    try:
        yield
    finally:
        _plugins().entries[cls.kind] = listed
