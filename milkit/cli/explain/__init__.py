"""``milkit explain``."""

import click

from milkit.cli import options, output
from milkit.cli.reading import Reading, reading_options
from milkit.errors import import_extra
from milkit.storage.atomic import atomic_path


@click.command()
@click.argument("model_path", metavar="MODEL")
@click.argument("source", metavar="[DATA]", required=False)
@click.option("--html", "target", metavar="FILE", help="Also write a page, with plots.")
@click.option(
    "--top",
    type=click.IntRange(1),
    metavar="N",
    help="How many to show.  [default: 20 features, 200 bags, 24 heat maps]",
)
@options.jobs_option
@reading_options
def explain(
    model_path: str,
    source: str | None,
    target: str | None,
    top: int | None,
    jobs: int,
    reading: Reading,
) -> None:
    """Show what a model learnt and, with DATA, each bag's key instances."""
    import milkit
    from milkit.cli.explain.explanation import Explanation

    output.check_output(target, model_path, source, reading.given.get("labels"))
    if target is not None:
        import_extra("matplotlib", "plot")
    model = milkit.load_model(model_path).set_params(n_jobs=jobs)
    data = None if source is None else reading.for_model(source, model)
    with milkit.progress("Explaining"):
        explanation = Explanation.of(model_path, model, source, data, top)
    if target is not None:  # first, so that the page survives a pipe into `head`
        from milkit.cli.explain.page import render

        with milkit.progress("Drawing"), atomic_path(target) as path:
            path.write_text(render(explanation), encoding="utf-8")
    output.print_facts(
        explanation.facts | explanation.metrics | {"Caution": explanation.caution, "Page": target}
    )
    for section in explanation.sections:
        click.echo(f"\n{section.text()}")
