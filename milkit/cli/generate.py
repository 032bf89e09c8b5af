"""``milkit generate``."""

import click

from milkit import annotations
from milkit.cli import options, output
from milkit.configurable import parameters
from milkit.data.generators import GENERATORS, make_generator
from milkit.data.writing import find_writer, write


def _settings_help() -> str:
    lines = [
        f"{kind}: "
        + " ".join(f"{name}={annotations.spell(p.default)}" for name, p in parameters(cls).items())
        for kind, cls in GENERATORS.items()
    ]
    return "\b\nSettings and their defaults:\n" + "\n".join(lines)


@click.command(epilog=_settings_help())
@click.argument("kind", metavar="KIND")
@click.option("-o", "--output", "target", required=True, metavar="FILE", help="As for convert.")
@options.settings_option("Change a setting.")
@options.seed_option
def generate(kind: str, target: str, settings: tuple[str, ...], seed: int) -> None:
    """Make artificial data: affinity, planted or chessboard.

    Sets that differ only in --seed hide the same concept, so one can test what another taught.
    """
    find_writer(target)
    data = make_generator(kind, list(settings)).generate(seed)
    write(data, target)
    click.echo(f"Wrote {target}: {output.describe_size(data)}")
