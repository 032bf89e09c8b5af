"""``milkit fit``."""

import re
import time
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

import click
import numpy as np

from milkit import annotations
from milkit.cli import options, output
from milkit.cli.reading import Reading, reading_options
from milkit.data.dataset import Dataset
from milkit.errors import listing
from milkit.progress import progress

if TYPE_CHECKING:
    from milkit.estimator import Estimator

_DEFAULT_DATA = "example:musk1"
_FEATURES_SHOWN = 5


@click.command()
@click.argument("source", metavar="[DATA]", required=False)
@click.option("-o", "--output", "target", metavar="MODEL", help="Where to save the model.")
@options.model_options
@options.tune_option
@options.group_option
@options.scheduler_option
@reading_options
def fit(
    source: str | None,
    target: str | None,
    model: "Estimator",
    tune: bool,
    group_by: str | None,
    reading: Reading,
) -> None:
    """Learn a model from labelled data, and save it."""
    import milkit

    if source is None:
        source = _DEFAULT_DATA
        click.echo(f"No DATA was given, so the bundled {source} is used.", err=True)
    output.check_output(target or _free_name(source, model), source, reading.given.get("labels"))
    data = reading.for_training(source, model, group_by)
    tuned = list(model.grid(data)) if tune else []
    began = time.perf_counter()
    with progress(f"Fitting {model.name}"):
        model = milkit.tune(model, data, group_by=group_by) if tune else model.fit(data)
    seconds = time.perf_counter() - began
    target = target or _free_name(source, model)
    milkit.save_model(model, target)
    params = model.get_params()
    output.print_facts(
        {
            "Data": f"{source}: {output.describe_size(data)}",
            "Labels": output.describe_labels(data),
            "Positive class": model.positive_,
            "Algorithm": f"{model.name}, fitted in {seconds:.2f} s",
            "Tuned": ", ".join(f"{name}={annotations.spell(params[name])}" for name in tuned),
            **describe_fit(model, data),
            "Model": target,
        }
    )


def describe_fit(model: "Estimator", data: Dataset) -> dict[str, str]:
    """Say what a model chose, and how it does on the data that it was trained on."""
    from milkit.estimator import training_of
    from milkit.evaluation.metrics import measure

    training, findings = training_of(model), model.findings()
    metrics = measure(training.coding, data.y, model.bag_scores(data))
    scores = ", ".join(
        f"{output.METRIC_NAMES.get(name, name)} {output.format_metric(name, value)}"
        for name, value in metrics.items()
    )
    facts = {
        "Notes": "\n".join(dict.fromkeys(note for found in findings for note in found.notes)),
        "Training score": f"{scores} (optimistic; `milkit evaluate` gives an honest one)",
    }
    if chosen := [found.features for found in findings if found.features is not None]:
        names = [training.name_of(int(c)) for c in dict.fromkeys(np.column_stack(chosen).ravel())]
        facts["Chosen features"] = f"{len(names):,}, best first: {listing(names, limit=10)}"
    if shares := [found.importance for found in findings if found.importance is not None]:
        share = np.mean(shares, axis=0)
        facts["Top features"] = ", ".join(
            f"{training.name_of(column)} ({share[column]:.1%})"
            for column in np.argsort(-share, kind="stable")[:_FEATURES_SHOWN]
        )
    return facts


def _free_name(source: str, model: "Estimator") -> str:
    stem = re.sub(r"[^\w.-]", "-", Path(source.removeprefix("example:")).resolve().stem)
    names = (f"{stem}-{model.name}{f'-{n}' if n > 1 else ''}.h5" for n in count(1))
    return next(name for name in names if not Path(name).exists())
