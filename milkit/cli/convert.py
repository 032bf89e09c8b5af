"""``milkit convert``."""

import click

from milkit.cli import output
from milkit.cli.reading import Reading, reading_options


@click.command()
@click.argument("source")
@click.argument("target")
@reading_options
def convert(source: str, target: str, reading: Reading) -> None:
    """Write data in another format."""
    output.check_output(target, source)
    data = reading.read(source)
    data.save(target)
    click.echo(f"Wrote {target}: {output.describe_size(data)}")
