"""Freeze this version's files in formats/archive/VERSION, for every later version to reread.

    python formats/freeze.py

It writes only what is missing, such as the model of a new algorithm. A frozen file is never
replaced: if one no longer reads, the code is at fault.
"""

import argparse
import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

import milkit
from milkit import registry
from milkit.storage.atomic import atomic_path
from milkit.storage.guard import FORMAT_VERSION

# Few starts keep the models small.
_SMALL = {"initializer": "random:count=2"}


def datasets() -> dict[str, milkit.Dataset]:
    """Return a small Dataset for each kind of label, and a table."""
    rng = np.random.default_rng(0)
    index = np.arange(12)
    offsets = np.cumsum([0, *(1 + index % 3)])
    instances = rng.standard_normal((offsets[-1], 3))
    instances[offsets[:-1]] += 3 * (index % 2)[:, None]
    plain = milkit.Dataset(instances, offsets)
    detailed = milkit.Dataset(
        instances.astype(np.float32),
        offsets,
        np.array(["inactive", "active"])[index % 2],
        bag_ids=["007", "7", "1e3", "NA", "1.10", "=1+1", "<b>x</b>", "é", *"wxyz"],
        feature_names=["length", "Δ angle", "mass"],
        instance_ids=[f"i{row}" for row in range(offsets[-1])],
        bag_columns={"patient": [f"p{i // 2}" for i in index], "mg/kg": index / 4},
        instance_columns={"coords": np.arange(2 * offsets[-1]).reshape(-1, 2)},
    )
    return {
        "unlabelled": plain,
        "integers": plain.with_labels(index % 2),
        "booleans": plain.with_labels(index % 2 == 1),
        "three-classes": plain.with_labels(index % 3),
        "real": plain.with_labels(4 + 3 * (index % 2) + rng.random(12)),
        "text": detailed,
        "table": milkit.Dataset(instances[offsets[:-1]], labels=index % 2),
    }


def content_of(data: milkit.Dataset) -> dict[str, Any]:
    """Return everything that a Dataset holds, as JSON."""

    def plain(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: plain(column) for name, column in value.items()}
        return [value.dtype.name, value.tolist()] if isinstance(value, np.ndarray) else value

    return {name: plain(value) for name, value in vars(data).items() if name[0] != "_"}


def freeze(folder: Path) -> None:
    """Write each missing file, and beside it the JSON of what rereading it must give."""
    samples = datasets()
    for name, data in samples.items():
        _write(folder / "datasets" / f"{name}.h5", partial(_save_data, data))
    _write(folder / "bags" / "text.h5", partial(_save_data, samples["text"][2]))
    models = {"emdd.three-classes": ("emdd", "three-classes", {})}
    for entry in registry.entries("algorithm"):
        for task in entry.cls.tasks if entry.distribution == registry.BUNDLED else ():
            labels = "text" if task == "classification" else "real"
            models[f"{entry.name}.{labels}"] = (entry.name, labels, {})
    for entry in registry.entries("kernel"):
        if entry.distribution == registry.BUNDLED:
            labels = "text" if issubclass(entry.cls, milkit.BagKernel) else "table"
            models[f"lssvm.{entry.name}"] = ("lssvm", labels, {"kernel": entry.name})
    for name, (algorithm, labels, params) in models.items():
        model = milkit.create(algorithm, random_state=0, **params)
        if algorithm in ("emdd", "dd"):
            model.set_params(**_SMALL)
        source = folder / "datasets" / f"{labels}.h5"
        _write(folder / "models" / f"{name}.h5", partial(_save_model, model, source))


def _save_data(data: milkit.Dataset | milkit.Bag, path: Path) -> dict[str, Any]:
    data.save(path)
    return content_of(milkit.Dataset.from_bags([data]) if isinstance(data, milkit.Bag) else data)


def _save_model(model: milkit.Estimator, source: Path, path: Path) -> dict[str, Any]:
    data = milkit.read(source)
    model.fit(data)
    expected = {
        "algorithm": model.name,
        "data": source.name,
        "predictions": model.predict(data).tolist(),
        "bag_scores": model.bag_scores(data).tolist(),
        "instance_scores": model.instance_scores(data).tolist(),
    }
    milkit.save_model(model, path)
    return expected


def _write(path: Path, save: Callable[[Path], dict[str, Any]]) -> None:
    if path.exists() or path.with_suffix(".json").exists():
        print(f"{path} is frozen, and is not replaced")
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    expected = json.dumps(save(path))
    with atomic_path(path.with_suffix(".json")) as temporary:
        temporary.write_text(expected + "\n", encoding="utf-8")
    print(f"{path} written")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Freeze files of the present format version.")
    usual = Path(__file__).parent / "archive" / FORMAT_VERSION
    parser.add_argument("folder", nargs="?", type=Path, default=usual)
    freeze(parser.parse_args().folder)
