"""``milkit info``."""

from typing import Any

import click
import numpy as np

from milkit import annotations
from milkit.cli import output
from milkit.cli.reading import Reading, reading_options
from milkit.data.dataset import Dataset
from milkit.errors import listing
from milkit.storage import guard
from milkit.storage.manifest import read_manifest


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
    with guard.open_hdf5(source, guard.MODEL) as file:
        manifest = read_manifest(file)
        algorithm, training = manifest["algorithm"], manifest["training"]
        coding = training["coding"]["record"]
        facts: dict[str, object] = {
            "Model": f"{source}, format {guard.read_attribute(file, 'format_version')}",
            "Algorithm": f"{algorithm['name']}, from {_provider(algorithm)}",
            "Parameters": "\n".join(f"{k}={_spell(v)}" for k, v in algorithm["params"].items()),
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


def _provider(component: dict[str, Any]) -> str:
    return f"{component['distribution']} {component['version']}".strip()


def _spell(value: Any) -> str:
    match value:
        case {"component": {"name": name, "params": dict(params)} as component}:
            settings = ",".join(f"{key}={_spell(inner)}" for key, inner in params.items())
            provider = "" if component["distribution"] == "milkit" else f" ({_provider(component)})"
            return f"{name}:{settings}".rstrip(":") + provider
        case {"tuple": list(items)}:
            return annotations.spell([_spell(item) for item in items])
    return annotations.spell(value)
