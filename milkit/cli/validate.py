"""``milkit validate``."""

import click
import h5py

from milkit.cli import output
from milkit.cli.reading import Reading, reading_options
from milkit.data.lazy import LazyInstances
from milkit.data.problems import Problems
from milkit.data.reading import examine
from milkit.data.survey import survey
from milkit.errors import MilkitError
from milkit.storage import guard
from milkit.storage.manifest import open_model
from milkit.threads import use_threads


@click.command()
@click.argument("source", metavar="FILE")
@reading_options
def validate(source: str, reading: Reading) -> None:
    """List every problem of a data file, a folder or a model file.

    The status is 1 if there is an error. Data that is legal but suspect gives warnings.
    """
    if guard.format_of(source) == guard.MODEL:
        faults, doubts = _check_model(source), Problems()
        summary = "a model whose manifest and arrays are intact"
    else:
        with use_threads(-1):
            data, faults, doubts = examine(source, **reading.given)
        if data is not None:
            on_disk = isinstance(data.instances, LazyInstances)
            survey(data, faults, doubts, missing=faults if on_disk else None)
            summary = f"{output.describe_size(data)}; labels: {output.describe_labels(data)}"
    for severity, found in (("Error", faults), ("Warning", doubts)):
        for paragraph in found.paragraphs():
            click.echo(f"{severity}: {paragraph}")
    if faults:
        errors = faults.counts.total()
        click.echo(f"{source} is not valid: {errors:,} error{'s' if errors > 1 else ''}.")
        raise click.exceptions.Exit(1)
    click.echo(f"{source} is valid: {summary}.")


def _check_model(source: str) -> Problems:
    """Verify every checksum, which needs none of the model's plugins."""
    faults = Problems()
    with open_model(source) as (file, manifest):
        if not {"algorithm", "training"} <= manifest.keys():
            faults.add("The manifest does not describe a model.", "")
        entries: dict[str, object] = {}
        file.visititems(entries.__setitem__)
        for name in (name for name, entry in entries.items() if isinstance(entry, h5py.Dataset)):
            try:
                with guard.reporting(f"/{name}"):
                    guard.read_array(file, name)
            except MilkitError as error:
                faults.add("Damaged arrays. Restore the file, or fit again.", str(error))
    return faults
