"""``milkit evaluate``."""

import json
from typing import TYPE_CHECKING, Any

import click

from milkit.cli import options, output
from milkit.cli.reading import Reading, reading_options

if TYPE_CHECKING:
    from milkit.estimator import Estimator
    from milkit.evaluation.validation import Evaluation


@click.command()
@click.argument("source", metavar="DATA")
@options.model_options
@options.folds_option
@options.repeats_option
@click.option("--test", "test_source", metavar="FILE", help="Judge on this file, not by folds.")
@options.group_option
@options.tune_option
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
@options.scheduler_option
@reading_options
def evaluate(
    source: str,
    model: "Estimator",
    test_source: str | None,
    as_json: bool,
    reading: Reading,
    **plan: Any,
) -> None:
    """Estimate how well an algorithm predicts bags that it has not seen."""
    import milkit

    data = reading.for_training(source, model, plan["group_by"])
    test = reading.for_training(test_source, model, plan["group_by"]) if test_source else None
    jobs = model.n_jobs
    if test is None or plan["repeats"] > 1:
        model.n_jobs = 1  # the cores go to the folds
    result = milkit.evaluate(
        model, data, test=test, seed=model.random_state or 0, n_jobs=jobs, **plan
    )
    if as_json:
        click.echo(json.dumps(_as_json(source, model, result), indent=2))
        return
    method = f"tested on {test_source}" if test else f"{plan['folds']}-fold cross-validation"
    details = [
        f"grouped by {plan['group_by']}" if plan["group_by"] and not test else "",
        f"{plan['repeats']} repeats" if plan["repeats"] > 1 else "",
        "tuned on training bags only" if plan["tune"] else "",
    ]
    output.print_facts(
        {
            "Data": f"{source}: {output.describe_size(data)}",
            "Labels": output.describe_labels(data),
            "Positive class": result.positive,
            "Algorithm": f"{model.name}, {result.seconds.mean():.2f} s a fit",
            "Method": ", ".join(filter(None, [method, *details])),
            **_metric_lines(result),
            "Confusion": _confusion_table(result),
        }
    )


def _metric_lines(result: "Evaluation") -> dict[str, str]:
    lines = {}
    for name, found in result.metrics.items():
        line = output.format_metric(name, found["mean"])
        if len(result.seconds) > 1 and found["std"] is not None:
            line += f" ± {output.format_metric(name, found['std'])} (standard deviation)"
        lines[output.METRIC_NAMES.get(name, name.capitalize())] = line
    return lines


def _confusion_table(result: "Evaluation") -> str:
    if result.classes is None or result.confusion is None:
        return ""
    rows = [["", *(f"predicted {label}" for label in result.classes)]]
    for label, counts in zip(result.classes, result.confusion, strict=True):
        rows.append([f"actual {label}", *(f"{count:,}" for count in counts)])
    return output.align(rows)


def _as_json(source: str, model: "Estimator", result: "Evaluation") -> dict[str, Any]:
    report = {
        "data": source,
        "algorithm": model.name,
        "seed": model.random_state,
        "fits": len(result.seconds),
        "seconds_per_fit": result.seconds.mean(),
        "metrics": result.metrics,
    }
    if result.confusion is not None:
        report["positive"] = result.positive
        report["confusion"] = {"classes": result.classes, "counts": result.confusion.tolist()}
    return report
