"""``milkit info``."""

import click
import numpy as np

from milkit.cli import output
from milkit.cli.reading import Reading, reading_options
from milkit.data.dataset import Dataset
from milkit.errors import listing
from milkit.storage import guard
from milkit.storage.manifest import open_model, spell


@click.command()
@click.argument("source", metavar="FILE")
@reading_options
def info(source: str, reading: Reading) -> None:
    """Describe a data file or a model."""
    if guard.format_of(source) == guard.MODEL:
        output.print_facts(_model_facts(source))
    else:
        output.print_facts(_data_facts(source, reading.read(source, allow_missing=True)))


def _data_facts(source: str, data: Dataset) -> dict[str, object]:
    sizes = data.bag_sizes
    return {
        "Data": f"{source}: {output.describe_size(data)}",
        "Bag sizes": f"{sizes.min():,} to {sizes.max():,}, median {np.median(sizes):,g}",
        "Labels": output.describe_labels(data),
        "Precision": data.instances.dtype,
        "Bag ids": listing(data.bag_ids),
        "Features": None if data.feature_names is None else listing(data.feature_names),
        "Bag columns": listing(data.bag_columns),
        "Instance columns": listing(data.instance_columns),
        "Reader": data.reader,
    }


def _model_facts(source: str) -> dict[str, object]:
    """Describe a model from its manifest alone, so that its plugins need not be installed."""
    with open_model(source) as (file, manifest):
        algorithm, training = manifest["algorithm"], manifest["training"]
        coding = training["coding"]["record"]
        facts: dict[str, object] = {
            "Model": f"{source}, format {guard.read_attribute(file, 'format_version')}",
            "Algorithm": "{name}, from {distribution} {version}".format_map(algorithm).strip(),
            "Parameters": "\n".join(f"{k}={spell(v)}" for k, v in algorithm["params"].items()),
            "Features": training["n_features"],
            "Labels": f"real values from {coding['low']:.4g} to {coding['high']:.4g}",
            "Positive class": None,
            "Seed": training["seed"],
            "Training data": "\n".join(f"sha256 {digest}" for digest in training["data_hashes"]),
        }
        if coding["classes"] is not None:
            classes = guard.read_array(file["arrays"], coding["classes"]["array"])
            facts["Labels"] = listing(classes)
            facts["Positive class"] = dict(enumerate(classes)).get(coding["positive"])
        return facts
