"""Rebuilds a model from JSON and arrays. Names resolve through the registry, never by import."""

import dataclasses
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import h5py
import numpy as np

from milkit import registry
from milkit.configurable import parameters
from milkit.errors import MilkitError, listing, warn
from milkit.estimator import Estimator, Training
from milkit.memory import require_memory
from milkit.storage import guard
from milkit.storage.dataset_file import bytes_beside_instances, read_dataset
from milkit.storage.manifest import spell
from milkit.storage.model_fields import (
    check_field,
    hints_of,
    is_learnt,
    item_annotation,
    record_classes,
)

MAX_FEATURES = 10**7  # n_features sizes what `findings` returns, yet no stored array need back it
_FLOATS = {16: np.float16, 32: np.float32, 64: np.float64}


class Decoder:
    """Reads the values that a manifest describes, and checks them against their annotations."""

    def __init__(self, file: h5py.File) -> None:
        self._arrays = file["arrays"]
        self._bytes = 0

    def model(self, node: dict[str, Any]) -> Estimator:
        """Decode a fitted model."""
        model: Estimator = self._component(node["algorithm"] | {"kind": "algorithm"})
        training = model._training = self._record(node["training"], Training, {})
        _check_training(training, len(node["predictors"]))
        width = len(training.scaling.columns)
        for fields in node["predictors"]:
            _mention_strangers(fields, hints_of(model.predictor), node["algorithm"])
        model.predictors_ = [
            self._record(each, model.predictor, {"features": width}) for each in node["predictors"]
        ]
        return model

    def value(self, name: str, node: Any, annotation: Any, axes: dict[str, int]) -> Any:
        """Decode the value of a field, given the lengths of the axes that are known so far."""
        value = self._decode(name, node, annotation, axes)
        # Text in place of a component is its spelling, which every slot takes.
        if not (isinstance(value, str) and isinstance(node, dict)):
            check_field(name, value, annotation, axes)
        return value

    def _decode(self, name: str, node: Any, annotation: Any, axes: dict[str, int]) -> Any:
        def item(child: Any, index: int = 0) -> Any:
            return self.value(name, child, item_annotation(annotation, index), dict(axes))

        match node:
            case list():
                return [item(child, index) for index, child in enumerate(node)]
            case {"tuple": list(children)}:
                return tuple(item(child, index) for index, child in enumerate(children))
            case {"dict": dict(children)}:
                return {key: item(child) for key, child in children.items()}
            case {"float": str(text)}:
                return _FLOATS[node["bits"]](text) if "bits" in node else float(text)
            case {"array": str(place)}:
                self._spend(guard.bytes_in_memory(guard.find_array(self._arrays, place)))
                array = guard.read_array(self._arrays, place)
                return np.asfortranarray(array) if node.get("order") == "F" else array
            case {"dataset": str(place)}:
                group = self._arrays[place]
                self._spend(guard.bytes_in_memory(guard.find_array(group, "instances")))
                self._spend(bytes_beside_instances(group))
                return read_dataset(group, unique_ids=False)
            case {"model": dict(model)}:
                return self.model(model)
            case {"component": dict(component)}:
                if "state" not in component and _installed(component) is None:
                    return component.get("spelling") or spell(node)  # only training needs it
                return _as_spelt(self._component(component), component.get("spelling"))
            case {"record": dict(fields)}:
                cls = record_classes(annotation)[node.get("option", 0)]
                return self._record(fields, cls, dict(axes))
            case dict():
                raise MilkitError(f"The manifest holds an unexpected value: {str(node)[:80]}")
        return node

    def _component(self, node: dict[str, Any]) -> Any:
        cls = _installed(node)
        if cls is None:
            provider = f"{node['distribution']} {node['version']}".strip()
            raise MilkitError(
                f"It needs the {node['kind']} {node['name']!r} from {provider}. "
                + _remedy(node["distribution"])
            )
        known = {name: p for name, p in parameters(cls).items() if name != "n_jobs"}
        if "state" in node:
            _mention_strangers(node["params"], known, node)
        component = cls(
            **{
                name: self.value(name, value, known[name].annotation, {})
                for name, value in node["params"].items()
                if name in known
            }
        )
        hints = hints_of(cls)
        axes: dict[str, int] = {}
        for name, value in node.get("state", {}).items():
            if not is_learnt(name):
                raise MilkitError(f"{name!r} is not the name of a fitted attribute.")
            setattr(component, name, self.value(name, value, hints.get(name, Any), axes))
        return component

    def _record(self, node: dict[str, Any], cls: Any, axes: dict[str, int]) -> Any:
        hints = hints_of(cls)
        known = [field.name for field in dataclasses.fields(cls) if field.name in node]
        return cls(**{name: self.value(name, node[name], hints[name], axes) for name in known})

    def _spend(self, n_bytes: int) -> None:
        """Count every read: by referring to one array often, a small file could fill any memory."""
        self._bytes += n_bytes
        require_memory(self._bytes, "Holding the model's arrays")


def _installed(node: dict[str, Any]) -> Any:
    """Find a class under its own distribution or else, as for a file since packaged, by name."""
    named = [entry for entry in registry.entries(node["kind"]) if entry.name == node["name"]]
    same = [entry for entry in named if entry.is_from(node["distribution"])]
    moved = [entry for entry in named if entry.distribution != registry.BUNDLED]
    found = same or (moved if node["distribution"].endswith(".py") and len(moved) == 1 else [])
    return found[0].cls if found else None


def _remedy(distribution: str) -> str:
    if distribution.endswith(".py"):
        return f"Load it with: milkit --plugin {distribution} ..."
    if distribution == registry.BUNDLED:
        return "Upgrade milkit."
    return f"Install the distribution {distribution}."


def _as_spelt(component: Any, spelling: Any) -> Any:
    """Return the spelling that filled a slot, unless it has come to mean something else."""
    if isinstance(spelling, str):
        with suppress(MilkitError):
            spelt = type(component).resolve(spelling)
            if type(spelt) is type(component) and spelt.get_params() == component.get_params():
                return spelling
    return component


def _mention_strangers(stored: dict[str, Any], known: Collection[str], owner: Any) -> None:
    if strangers := [name for name in stored if name not in known]:
        warn(
            f"The model's {owner['name']!r}, saved by {owner['distribution']} {owner['version']}, "
            f"has {listing(strangers)}, which the installed version ignores."
        )


def _check_training(training: Training, n_predictors: int) -> None:
    scaling, coding, names = training.scaling, training.coding, training.feature_names
    if training.n_features > MAX_FEATURES:
        raise MilkitError(f"A model is limited to {MAX_FEATURES:,} features.")
    if (classes := coding.classes) is None:
        labels_agree = coding.positive is None and -np.inf < coding.low < coding.high < np.inf
    else:
        labels_agree = (
            classes.shape == (max(len(set(classes.ravel().tolist())), 2),)
            and coding.positive in ((0, 1) if len(classes) == 2 else (None,))
            and (coding.low, coding.high) == (0, 1)
        )
    if not (
        labels_agree
        and n_predictors == len(coding.concerns)
        and 0 <= scaling.columns[0] <= scaling.columns[-1] < training.n_features
        and (scaling.columns[1:] > scaling.columns[:-1]).all()
        and np.isfinite([scaling.mean, scaling.scale]).all()
        and (scaling.scale > 0).all()
        and (names is None or names.shape == (training.n_features,))
    ):
        raise MilkitError("The model's scaling, classes and predictors disagree with each other.")
