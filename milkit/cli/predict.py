"""``milkit predict``."""

import sys
from itertools import chain

import click

from milkit.cli import options, output
from milkit.cli.reading import Reading, reading_options
from milkit.spreadsheet import write_csv
from milkit.storage.atomic import atomic_path


@click.command()
@click.argument("model_path", metavar="MODEL")
@click.argument("source", metavar="DATA")
@click.option("-o", "--output", "target", metavar="FILE", help="Write here, not to stdout.")
@click.option("--instances", is_flag=True, help="One row an instance, with its coordinates.")
@options.jobs_option
@reading_options
def predict(
    model_path: str, source: str, target: str | None, instances: bool, jobs: int, reading: Reading
) -> None:
    """Predict each bag's label and key instance, as CSV."""
    import milkit
    from milkit.predictions import Predictions

    output.check_output(target, model_path, source, reading.given.get("labels"))
    model = milkit.load_model(model_path).set_params(n_jobs=jobs)
    data = reading.for_model(source, model)
    with milkit.progress("Predicting"):
        predictions = Predictions.of(model, data)
        table = predictions.instance_table() if instances else predictions.bag_table()
    rows = chain([table], zip(*table.values(), strict=True))
    if target is None:
        write_csv(sys.stdout, rows)
        return
    with atomic_path(target) as path, path.open("w", encoding="utf-8", newline="") as file:
        write_csv(file, rows)
