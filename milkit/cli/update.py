"""``milkit update``."""

import time

import click

from milkit.cli import options, output
from milkit.cli.fit import describe_fit
from milkit.cli.reading import Reading, reading_options
from milkit.progress import progress


@click.command()
@click.argument("model_path", metavar="MODEL")
@click.argument("source", metavar="DATA")
@click.option("-o", "--output", "target", metavar="MODEL", help="Save here, and keep the old one.")
@options.jobs_option
@reading_options
def update(model_path: str, source: str, target: str | None, jobs: int, reading: Reading) -> None:
    """Teach a saved model new labelled data, without the old.

    The model is replaced only once the new one is complete.
    """
    import milkit

    target = target or model_path
    output.check_output(target, source, reading.given.get("labels"))
    model = milkit.load_model(model_path).set_params(n_jobs=jobs)
    data = reading.for_model(source, model)
    began = time.perf_counter()
    with progress(f"Updating {model.name}"):
        model.partial_fit(data)
    seconds = time.perf_counter() - began
    facts = {
        "Data": f"{source}: {output.describe_size(data)}",
        "Labels": output.describe_labels(data),
        "Algorithm": f"{model.name}, updated in {seconds:.2f} s",
        **describe_fit(model, data),
        "Model": target,
    }
    milkit.save_model(model, target)
    output.print_facts(facts)
