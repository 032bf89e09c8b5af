"""The reading options, which every command that takes DATA shares."""

from dataclasses import dataclass
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from milkit.cli.options import Command, memory_option, with_options
from milkit.configurable import parameters
from milkit.data.dataset import Dataset
from milkit.data.reading import ReadOptions, read

if TYPE_CHECKING:
    from milkit.estimator import Estimator

_OPTIONS = [
    click.option("--bag-column", metavar="COLUMN", help="The bag ids, by name or position from 1."),
    click.option("--label-column", metavar="COLUMN", help="The labels, by name or position."),
    click.option(
        "--ignore-column", "ignore_columns", multiple=True, metavar="COLUMN", help="Not a feature."
    ),
    click.option(
        "--task",
        type=click.Choice(["classification", "regression"]),
        help="What the labels are.  [default: told from the spelling]",
    ),
    click.option("--reader", metavar="NAME[:KEY=VALUE,...]", help="The reader and its settings."),
    memory_option,
]


@dataclass
class Reading:
    """The reading options that the user gave."""

    given: dict[str, Any]

    def read(self, source: str, **defaults: Any) -> Dataset:
        """Read DATA, with `defaults` for the options that the user left out."""
        return read(source, **(defaults | self.given))

    def for_training(self, source: str, model: "Estimator", group_by: str | None = None) -> Dataset:
        """Read labelled data for an unfitted model."""
        return self.read(source, allow_missing=bool(model.impute), task=model.task)

    def for_model(self, source: str, model: "Estimator") -> Dataset:
        """Read new data, perhaps unlabelled, as a fitted model's training data was read."""
        return self.read(source, allow_missing=bool(model.impute))


def reading_options(command: Command) -> Command:
    """Add the reading options, passed on as `reading`."""

    @wraps(command)
    def run(**arguments: Any) -> Any:
        options = {name: arguments.pop(name, None) for name in parameters(ReadOptions)}
        given = {name: value for name, value in options.items() if value}
        return command(reading=Reading(given), **arguments)

    return with_options(run, _OPTIONS)
