"""``milkit convert``."""

from pathlib import Path

import click
import numpy as np

from milkit.cli import output
from milkit.cli.reading import Reading, reading_options
from milkit.data.writing import find_writer, write
from milkit.errors import warn


@click.command()
@click.argument("source")
@click.argument("target")
@reading_options
def convert(source: str, target: str, reading: Reading) -> None:
    """Write data in another format.

    TARGET ends in .h5, .csv, .tsv, .arff or .sdf. A name without a suffix is a new folder of Bag
    files. Missing values stay missing.
    """
    find_writer(target)
    if Path(target).is_file():
        output.check_output(target, source, reading.given.get("labels"))
    data = reading.read(source, allow_missing=True)
    if isinstance(data.instances, np.ndarray):  # data on disk is not worth a second pass
        missing = sum(data.map_blocks(lambda block: int((~np.isfinite(block.instances)).sum())))
        if missing:
            warn(f"Missing or infinite values ({missing:,}) are kept. Fit with --impute mean.")
    write(data, target)
    click.echo(f"Wrote {target}: {output.describe_size(data)}")
