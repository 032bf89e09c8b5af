"""``milkit compare``."""

import copy
import hashlib
import io
import os
from pathlib import Path
from typing import Any

import click

from milkit.cli import options, output
from milkit.cli.reading import Reading, reading_options
from milkit.cli.tables import Table
from milkit.errors import MilkitError
from milkit.spreadsheet import write_csv
from milkit.storage.atomic import atomic_path

_FORMATS = {".txt": "text", ".csv": "csv", ".md": "markdown", ".tex": "latex"}
_METRICS = ("accuracy", *output.METRIC_NAMES)

Row = dict[str, Any]


@click.command()
@click.argument("sources", metavar="DATA...", nargs=-1, required=True)
@click.option(
    "--algo",
    "spellings",
    multiple=True,
    required=True,
    metavar="NAME[:KEY=VALUE,...]",
    help="An algorithm and its settings; repeat it. The rest are tested against the first.",
)
@click.option(
    "--metric", type=click.Choice(_METRICS), help="What to test.  [default: accuracy or mse]"
)
@click.option(
    "--format",
    "style",
    type=click.Choice(list(_FORMATS.values())),
    help="The table's format.  [default: told from the output's suffix, or text]",
)
@click.option("-o", "--output", "target", metavar="FILE", help="Write here, not to stdout.")
@click.option(
    "--resume",
    metavar="FILE",
    help="Keep finished folds here, and reuse them.  [default: a file that lasts until the end]",
)
@options.folds_option
@options.repeats_option
@options.group_option
@options.tune_option
@options.positive_option
@options.impute_option
@options.seed_option
@options.jobs_option
@options.scheduler_option
@reading_options
def compare(
    sources: tuple[str, ...],
    spellings: tuple[str, ...],
    metric: str | None,
    style: str | None,
    target: str | None,
    resume: str | None,
    jobs: int,
    reading: Reading,
    **plan: Any,
) -> None:
    """Cross-validate algorithms on identical folds, and test their differences.

    If it is interrupted, the same command carries on from the last finished fold.
    """
    import milkit

    output.check_output(target, *sources, resume, reading.given.get("labels"))
    journal = resume or _own_journal(sources, spellings, plan, reading.given)
    shared = {name: value for name in ("positive", "impute") if (value := plan.pop(name))}
    models = {text: milkit.Estimator.resolve(text).set_params(**shared) for text in spellings}
    first = copy.copy(models[spellings[0]]).set_params(n_jobs=jobs)
    # A Reading carries one file's reader over to the next, and these files are unrelated.
    data = {s: copy.copy(reading).for_training(s, first, plan["group_by"]) for s in sources}
    if journal and Path(journal).exists():
        click.echo(f"Resuming from {journal}.", err=True)
    rows = milkit.compare(models, data, n_jobs=jobs, resume=journal, **plan).rows(metric)
    text = _render(rows, style or _FORMATS.get(Path(target or "").suffix.lower(), "text"), plan)
    if target is None:
        click.echo(text, nl=False)
    else:
        with atomic_path(target) as path:
            path.write_text(text, encoding="utf-8")
    if journal and not resume:
        Path(journal).unlink(missing_ok=True)
    if failures := sum("error" in row for row in rows):
        raise MilkitError(f"{failures} of the {len(rows)} evaluations failed, as said above.")


def _own_journal(*command: object) -> str | None:
    """Name a journal after the command, so that runs in one folder leave each other's alone."""
    digest = hashlib.sha256(ascii(command).encode()).hexdigest()
    return f"milkit-compare-{digest[:8]}.jsonl" if os.access(".", os.W_OK) else None


def _render(rows: list[Row], style: str, plan: dict[str, Any]) -> str:
    metrics = [name for name in _METRICS if any(name in row for row in rows)]
    if style == "csv":
        spreads = [column for name in metrics for column in (name, f"{name}_std")]
        columns = ["data", "algorithm", *spreads, "seconds"]
        columns += ["baseline", "metric", "difference", "p", "error"]
        text = io.StringIO()
        write_csv(text, [columns, *([row.get(column) for column in columns] for row in rows)])
        return text.getvalue()
    titles = [output.METRIC_NAMES.get(name, name.capitalize()) for name in metrics]
    table = Table(
        ["Data", "Algorithm", *titles, "Seconds", "Difference", "p"],
        [_cells(row, metrics) for row in rows],
        text_columns=2,
    )
    notes = _notes(rows, plan)
    if style == "latex":
        return "".join(f"% {note}\n" for note in notes) + table.latex() + "\n"
    return "\n".join([table.text() if style == "text" else table.markdown(), "", *notes, ""])


def _cells(row: Row, metrics: list[str]) -> list[str]:
    if "error" in row:
        return [row["data"], row["algorithm"], "failed", *[""] * (len(metrics) + 2)]
    test = ["baseline", ""] if "baseline" not in row else ["undefined", ""]
    if row.get("p") is not None:
        sign = "+" if row["difference"] > 0 else ""
        test = [
            sign + output.format_metric(row["metric"], row["difference"]),
            f"{row['p']:.3f}" if row["p"] >= 0.001 else "<0.001",
        ]
    spreads = [_spread(row, name) if name in row else "" for name in metrics]
    return [row["data"], row["algorithm"], *spreads, f"{row['seconds']:.3f}", *test]


def _spread(row: Row, metric: str) -> str:
    if row[metric] is None:
        return "undefined"
    return " ± ".join(output.format_metric(metric, row[key]) for key in (metric, f"{metric}_std"))


def _notes(rows: list[Row], plan: dict[str, Any]) -> list[str]:
    notes = [
        f"Mean and standard deviation over {plan['repeats']} x {plan['folds']} folds"
        f"{', grouped' if plan['group_by'] else ''}{', tuned in each' if plan['tune'] else ''}; "
        "seconds are for one fit."
    ]
    if tested := dict.fromkeys(row["metric"] for row in rows if "metric" in row):
        names = " or ".join(output.METRIC_NAMES.get(name, name) for name in tested)
        notes.append(
            f"Difference is in {names}, from the baseline; "
            "p is from Nadeau and Bengio's corrected paired t-test."
        )
    return notes
