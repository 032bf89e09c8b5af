"""``milkit plugins``."""

import inspect

import click

from milkit import registry
from milkit.cli import output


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
        [kind, entry.name, entry.distribution, (inspect.getdoc(entry.cls) or "").split("\n")[0]]
        for kind in registry.HOOKS
        for entry in registry.entries(kind)
    ]
    click.echo(output.align([["KIND", "NAME", "PROVIDER", "SUMMARY"], *rows], text_columns=4))
