"""How commands word and lay out what they print, and where they may write."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path

import click

from milkit.data.dataset import Dataset
from milkit.errors import MilkitError
from milkit.storage.atomic import check_target

_CLASSES_SHOWN = 8
METRIC_NAMES = {"auc": "AUC", "mse": "MSE", "rmse": "RMSE", "spearman": "Spearman"}


def print_facts(facts: Mapping[str, object]) -> None:
    """Print aligned ``name: value`` lines, leaving out those whose value is empty."""
    width = max(map(len, facts)) + 2
    for name, value in facts.items():
        if value is not None and value != "":
            click.echo(f"{name + ':':<{width}}" + str(value).replace("\n", "\n" + " " * width))


def describe_size(data: Dataset) -> str:
    """Say how large a Dataset is."""
    bags = f"{len(data):,} bags"
    if data.is_table:
        return f"{bags} of one instance each, {data.n_features:,} features"
    return f"{bags}, {data.n_instances:,} instances, {data.n_features:,} features"


def describe_labels(data: Dataset) -> str:
    """Give the classes and their sizes, or the range of real labels."""
    if data.labels is None:
        return "none"
    if data.task == "regression":
        return f"real values from {data.labels.min():.4g} to {data.labels.max():.4g}"
    counts = sorted(Counter(data.labels.tolist()).items())
    shown = ", ".join(f"{label} ({count:,} bags)" for label, count in counts[:_CLASSES_SHOWN])
    return shown + (f", ... ({len(counts)} classes)" if len(counts) > _CLASSES_SHOWN else "")


def format_metric(name: str, value: float | None) -> str:
    """Write accuracy as a percentage, and the rest to four figures."""
    if value is None or value != value:
        return "undefined"
    return f"{value:.1%}" if name == "accuracy" else f"{value:.4g}"


def check_output(output: str | Path | None, *inputs: str | Path | None) -> None:
    """Refuse, before any work, an output that cannot be written or that is one of the inputs."""
    if output is None:
        return
    check_target(output)
    for source in filter(None, inputs):
        if Path(source).exists() and Path(output).exists() and Path(output).samefile(source):
            raise MilkitError(f"{output} is also an input, and would be lost. Name another output.")


def align(rows: Sequence[Sequence[str]], text_columns: int = 1) -> str:
    """Lay rows out in columns: the first `text_columns` flush left, the numbers flush right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if column < text_columns else cell.rjust(width)
            for column, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    )
