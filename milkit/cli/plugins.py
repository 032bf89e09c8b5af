"""``milkit plugins``."""

import inspect
import re
import shlex
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from milkit import annotations, registry
from milkit.cli import output
from milkit.configurable import Parameter, parameters
from milkit.errors import MilkitError, import_extra, unknown
from milkit.scaffold import write_project


@click.group(invoke_without_command=True)
@click.pass_context
def plugins(ctx: click.Context) -> None:
    """List, inspect, check and start plugins."""
    if ctx.invoked_subcommand is None:
        ctx.invoke(list_plugins)


@plugins.command("list")
def list_plugins() -> None:
    """List every algorithm, component and reader."""
    rows = [
        [entry.cls.kind, entry.name, entry.distribution, _docstring(entry).partition("\n")[0]]
        for entry in _everything()
    ]
    click.echo(output.align([["KIND", "NAME", "PROVIDER", "SUMMARY"], *rows], text_columns=4))


@plugins.command()
@click.argument("name")
def show(name: str) -> None:
    """Give a plugin's docstring, parameters, slots and provider.

    NAME may be DISTRIBUTION:NAME, or a distribution, for all that it provides.
    """
    click.echo("\n\n".join(map(_description, _named(name))))


@plugins.command()
@click.argument("spelling", metavar="NAME[:KEY=VALUE,...]")
@click.pass_context
def check(ctx: click.Context, spelling: str) -> None:
    """Run the conformance suite for a plugin's kind.

    NAME may be DISTRIBUTION:NAME, or a distribution, for all that it provides. A failure is shown
    with its smallest example. This needs the `testing` extra.
    """
    name = re.sub(r":[^:=]*=.*", "", spelling, flags=re.DOTALL)
    settings = spelling.removeprefix(name)
    found = _named(name)
    # Left to itself, hypothesis keeps a cache in the user's folder.
    cache = ctx.with_resource(TemporaryDirectory())
    import_extra("hypothesis.configuration", "testing").set_hypothesis_home_dir(cache)
    from milkit.testing.suite import report, verdicts

    broken = []
    for entry in found:
        component = entry.cls.resolve(entry.qualified_name + settings)
        click.echo(_heading(entry))
        for statement, fault in verdicts(component, None):
            click.echo(report(statement, fault))
            broken += [entry.name] if fault else []
    if broken:
        raise MilkitError(f"The check failed for {', '.join(dict.fromkeys(broken))}.")


@plugins.command()
@click.argument("folder", metavar="NAME", type=click.Path(path_type=Path))
@click.option("--kind", required=True, type=click.Choice(list(registry.HOOKS)), help="What it is.")
def new(folder: Path, kind: str) -> None:
    """Write an installable project, with a passing test, in the folder NAME."""
    for path in write_project(folder, kind):
        click.echo(path)
    steps = f'cd {shlex.quote(str(folder))} && pip install -e ".[test]" && pytest'
    click.echo(f"To install and test it: {steps}", err=True)


def _everything() -> list[registry.Entry]:
    return [entry for kind in registry.HOOKS for entry in registry.entries(kind)]


def _named(name: str) -> list[registry.Entry]:
    known = _everything()
    found = [e for e in known if e.answers_to(name)] or [e for e in known if e.is_from(name)]
    if not found:
        raise unknown("plugin", name, {e.qualified_name if ":" in name else e.name for e in known})
    return found


def _heading(entry: registry.Entry) -> str:
    return f"{entry.name}: {entry.cls.kind} from {entry.distribution} {entry.version}".strip()


def _docstring(entry: registry.Entry) -> str:
    text = inspect.cleandoc(entry.cls.__doc__ or "")
    return "" if text.startswith(f"{entry.cls.__name__}(") else text  # a dataclass makes one up


def _description(entry: registry.Entry) -> str:
    settings = parameters(entry.cls)
    parts = [_heading(entry), _docstring(entry)]
    for heading, is_slot in (("PARAMETER", False), ("SLOT", True)):
        rows = [
            [name, annotations.spell(parameter.default), _values(parameter)]
            for name, parameter in settings.items()
            if (parameter.slot is not None) == is_slot
        ]
        if rows:
            parts.append(output.align([[heading, "DEFAULT", "TAKES"], *rows], text_columns=3))
    return "\n\n".join(filter(None, parts))


def _values(parameter: Parameter) -> str:
    if (slot := parameter.slot) is None:
        return annotations.describe(parameter.annotation)
    fitting = [e.name for e in registry.entries(slot.kind) if issubclass(e.cls, slot)]
    return f"{slot.kind}: {', '.join(fitting)}"
