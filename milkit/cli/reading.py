"""The reading options, which every command that takes DATA shares."""

from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from milkit.cli.options import Command, memory_option, with_options
from milkit.data.dataset import Dataset
from milkit.data.reading import read, stored_reader
from milkit.threads import use_threads

if TYPE_CHECKING:
    from milkit.estimator import Estimator

_OPTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "labels": ("A table of labels, joined by bag id.", {"metavar": "TABLE"}),
    "bag_column": ("The bag ids, by name or position from 1.", {"metavar": "COLUMN"}),
    "label_column": ("The labels, by name or position.", {"metavar": "COLUMN"}),
    "ignore_columns": ("Not a feature.", {"metavar": "COLUMN", "multiple": True}),
    "mixed_labels": (
        "Where labels differ inside a bag, take the maximum, or this class.",
        {"metavar": "max|LABEL"},
    ),
    "task": (
        "What the labels are.  [default: told from the spelling]",
        {"type": click.Choice(["classification", "regression"])},
    ),
    "skip_bad": ("Leave out unreadable files and unlabelled bags.", {"is_flag": True}),
    "reader": ("The reader and its settings.", {"metavar": "NAME[:KEY=VALUE,...]"}),
}


@dataclass
class Reading:
    """The reading options that the user gave."""

    given: dict[str, Any]
    _earlier_reader: str | None = None

    def read(self, source: str, n_jobs: int | None = -1, **defaults: Any) -> Dataset:
        """Read DATA, with `defaults` for the options that the user left out."""
        options = defaults | self.given
        positive = options.pop("positive", None)
        if positive is not None and options.get("mixed_labels") == "max":
            options["mixed_labels"] = str(positive)
        with use_threads(n_jobs):
            return read(source, **options)

    def for_training(self, source: str, model: "Estimator", group_by: str | None = None) -> Dataset:
        """Read labelled data for an unfitted model.

        Features are computed as they were for the data read before, so that a test set matches.
        """
        data = self.read(
            source,
            model.n_jobs,
            allow_missing=bool(model.impute),
            task=model.task,
            positive=model.positive,
            group_by=group_by,
            reader=stored_reader(self._earlier_reader, Path(source)),
        )
        self._earlier_reader = data.reader
        return data

    def for_model(self, source: str, model: "Estimator") -> Dataset:
        """Read new data, perhaps unlabelled, as a fitted model's training data was read."""
        return self.read(
            source,
            model.n_jobs,
            allow_missing=bool(model.impute),
            positive=model.positive_,
            like=model,
        )


def reading_options(command: Command) -> Command:
    """Add the reading options, passed on as `reading`."""

    @wraps(command)
    def run(**arguments: Any) -> Any:
        given = {name: value for name in _OPTIONS if (value := arguments.pop(name))}
        return command(reading=Reading(given), **arguments)

    options = [
        click.option(_flag(name), name, help=text, **details)
        for name, (text, details) in _OPTIONS.items()
    ]
    return with_options(run, [*options, memory_option])


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-").replace("columns", "column")
