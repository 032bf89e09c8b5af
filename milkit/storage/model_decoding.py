"""Rebuilds a model from JSON and arrays. Names resolve through the registry, never by import."""

import dataclasses
from typing import Annotated, Any, get_args, get_origin, get_type_hints

import h5py
import numpy as np

from milkit import annotations, registry
from milkit.configurable import check_params, parameters
from milkit.errors import MilkitError
from milkit.estimator import Estimator, Training
from milkit.storage import guard
from milkit.storage.dataset_file import read_dataset

_KINDS = {np.floating: "f", np.integer: "iu"}


class Decoder:
    """Reads the values that a manifest describes, and checks them against their annotations."""

    def __init__(self, file: h5py.File) -> None:
        self._arrays = file["arrays"]
        self._used: set[str] = set()

    def model(self, node: dict[str, Any]) -> Estimator:
        """Decode a fitted model."""
        model: Estimator = self._component(node["algorithm"] | {"kind": "algorithm"})
        axes: dict[str, int] = {}
        training = model._training = self._record(node["training"], Training, axes)
        model.predictors_ = [
            self._record(predictor, model.predictor, dict(axes)) for predictor in node["predictors"]
        ]
        _check_training(training, len(model.predictors_))
        return model

    def _component(self, node: dict[str, Any]) -> Any:
        cls = _installed(node)
        if cls is None:
            raise MilkitError(
                f"It needs the {node['kind']} {node['name']!r} from {node['distribution']} "
                f"{node['version']}. {_remedy(node['distribution'])}"
            )
        known = parameters(cls)
        params = {name: self._param(v) for name, v in node["params"].items() if name in known}
        component, hints = cls(**params), get_type_hints(cls, include_extras=True)
        if "state" in node and cls.kind != "algorithm":
            check_params(component)
        axes: dict[str, int] = {}
        for name, value in node.get("state", {}).items():
            if name.startswith("_") or not name.endswith("_"):
                raise MilkitError(f"{name!r} is not the name of a fitted attribute.")
            setattr(component, name, self._typed(name, value, hints.get(name, Any), axes))
        return component

    def _param(self, node: Any) -> Any:
        """Decode a parameter. A component that only training needs may be absent."""
        if not (isinstance(node, dict) and "component" in node):
            return self._value(node, Any, {})
        record = node["component"]
        if "spelling" in record:
            return record["spelling"]
        if _installed(record) is not None:
            return self._component(record)
        settings = ",".join(f"{k}={annotations.spell(v)}" for k, v in record["params"].items())
        return f"{record['distribution']}:{record['name']}:{settings}".rstrip(":")

    def _record(self, node: dict[str, Any], cls: Any, axes: dict[str, int]) -> Any:
        hints = get_type_hints(cls, include_extras=True)
        known = [field.name for field in dataclasses.fields(cls) if field.name in node]
        return cls(**{name: self._typed(name, node[name], hints[name], axes) for name in known})

    def _typed(self, name: str, node: Any, annotation: Any, axes: dict[str, int]) -> Any:
        value = self._value(node, annotation, axes)
        if isinstance(value, np.ndarray):
            _check_array(name, value, annotations.alternatives(annotation)[0], axes)
        elif not isinstance(value, float) and not annotations.conforms(value, annotation):
            raise MilkitError(f"The model's {name} must be {annotations.describe(annotation)}.")
        return value

    def _value(self, node: Any, annotation: Any, axes: dict[str, int]) -> Any:
        expected = annotations.alternatives(annotation)[0]
        match node:
            case list():
                item = (get_args(expected) or (Any,))[0]
                return [self._value(each, item, dict(axes)) for each in node]
            case {"tuple": list(items)}:
                return tuple(self._value(items, annotation, axes))
            case {"float": str(text)}:
                return float(text)
            case {"array": str(place)}:
                return guard.read_array(self._arrays, self._once(place))
            case {"dataset": str(place)}:
                return read_dataset(self._arrays[self._once(place)])
            case {"model": dict(model)}:
                return self.model(model)
            case {"component": dict(component)}:
                return self._component(component)
            case {"record": dict(fields)} if dataclasses.is_dataclass(expected):
                return self._record(fields, expected, axes)
            case dict():
                raise MilkitError(f"The manifest holds an unexpected value: {str(node)[:80]}")
        return node

    def _once(self, place: str) -> str:
        """Refuse a second reference, by which a small file could fill any amount of memory."""
        if not place.isdigit() or place in self._used:
            raise MilkitError(f"The manifest's reference {place!r} is malformed or repeated.")
        self._used.add(place)
        return place


def _installed(node: dict[str, Any]) -> Any:
    """Find a class under its own distribution or else, as for a file since packaged, by name."""
    named = [entry for entry in registry.entries(node["kind"]) if entry.name == node["name"]]
    same = [entry for entry in named if entry.distribution == node["distribution"]]
    moved = [entry for entry in named if entry.distribution != registry.BUNDLED]
    found = same or (moved if node["distribution"].endswith(".py") and len(moved) == 1 else [])
    return found[0].cls if found else None


def _remedy(distribution: str) -> str:
    if distribution.endswith(".py"):
        return f"Load it with: milkit --plugin {distribution} ..."
    return "Upgrade milkit." if distribution == registry.BUNDLED else "Install that distribution."


def _check_array(name: str, array: Any, annotation: Any, axes: dict[str, int]) -> None:
    if get_origin(annotation) is not Annotated:
        return
    array_type, *names = get_args(annotation)
    scalar = get_args(get_args(array_type)[-1])[0] if get_args(array_type) else None
    kinds = _KINDS.get(get_origin(scalar) or scalar)  # type: ignore[arg-type]
    if array.ndim != len(names) or (kinds and array.dtype.kind not in kinds):
        raise MilkitError(
            f"The model's {name} is {array.dtype} of shape {array.shape}, not {names}."
        )
    for axis, size in zip(names, array.shape, strict=True):
        if axes.setdefault(axis, size) != size:
            raise MilkitError(
                f"The model's arrays disagree: {name} has {size} {axis}, others have {axes[axis]}."
            )


def _check_training(training: Training, n_predictors: int) -> None:
    scaling, coding, names = training.scaling, training.coding, training.feature_names
    two_classes = coding.classes is not None and len(coding.classes) == 2
    if not (
        coding.positive in ((0, 1) if two_classes else (None,))
        and n_predictors == len(coding.concerns)
        and 0 <= scaling.columns.min() <= scaling.columns.max() < training.n_features
        and (scaling.scale > 0).all()
        and (names is None or names.shape == (training.n_features,))
    ):
        raise MilkitError("The model's scaling, classes and predictors disagree with each other.")
