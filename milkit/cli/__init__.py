"""The ``milkit`` command. Commands import scikit-learn only once they run, to keep help quick."""

import io
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from milkit.cli.compare import compare
from milkit.cli.convert import convert
from milkit.cli.evaluate import evaluate
from milkit.cli.explain import explain
from milkit.cli.fit import fit
from milkit.cli.generate import generate
from milkit.cli.info import info
from milkit.cli.plugins import plugins
from milkit.cli.predict import predict
from milkit.cli.update import update
from milkit.cli.validate import validate
from milkit.errors import MilkitError, MilkitWarning
from milkit.progress import show_progress
from milkit.registry import load_plugin


class _Milkit(click.Group):
    """Turns a user's mistake into one message, and warnings into one line each."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            with _plain_warnings():
                return super().invoke(ctx)
        except MilkitError as error:
            raise click.ClickException(str(error)) from error
        except MemoryError as error:
            raise click.ClickException("The machine ran out of memory. Lower --memory.") from error


@contextmanager
def _plain_warnings() -> Iterator[None]:
    said: set[str] = set()

    def show(message: Warning | str, *details: Any, **more: Any) -> None:
        if str(message) not in said:
            said.add(str(message))
            print(f"Warning: {message}", file=sys.stderr, flush=True)

    with warnings.catch_warnings():
        warnings.simplefilter("always", MilkitWarning)
        warnings.showwarning = show
        yield


@click.group(
    name="milkit",
    cls=_Milkit,
    commands=[
        compare,
        convert,
        evaluate,
        explain,
        fit,
        generate,
        info,
        plugins,
        predict,
        update,
        validate,
    ],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.option("--plugin", "files", multiple=True, metavar="FILE.py", help="Load a plugin file.")
@click.version_option(package_name="milkit")
@click.pass_context
def main(ctx: click.Context, files: tuple[str, ...]) -> None:
    """Learn from labelled bags of unlabelled instances.

    To see it work, run: milkit fit --algo emdd
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # a legacy code page cannot spell every name
    for file in files:
        load_plugin(file)
    if sys.stderr.isatty():
        ctx.with_resource(show_progress())
