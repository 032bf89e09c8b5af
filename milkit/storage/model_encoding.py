"""A fitted model as JSON and arrays. formats/model.md lists the forms that a value takes."""

import dataclasses
import math
from importlib.metadata import version
from typing import Any

import h5py
import numpy as np

from milkit import registry
from milkit.configurable import Configurable, parameters, title
from milkit.data.dataset import Dataset
from milkit.errors import MilkitError
from milkit.estimator import Estimator, training_of
from milkit.storage.dataset_file import write_dataset
from milkit.storage.model_fields import (
    check_field,
    hints_of,
    is_learnt,
    item_annotation,
    record_classes,
)
from milkit.storage.writing import write_array


class Encoder:
    """Writes arrays into a file, and returns the JSON that refers to them."""

    def __init__(self, file: h5py.File) -> None:
        self._arrays = file.create_group("arrays")

    def manifest(self, model: Estimator) -> dict[str, Any]:
        """Encode a whole model."""
        return {"milkit_version": version("milkit"), **self._model(model)}

    def value(self, value: Any, annotation: Any = Any, *, fitted: bool = True) -> Any:
        """Encode any value. Unless it is `fitted`, it is a setting, and has learnt nothing."""
        place = str(len(self._arrays))
        match value:
            case np.ndarray() if value.ndim == 0:
                return self.value(value[()], fitted=fitted)
            case np.floating() if fitted:  # NumPy promotes its own scalars, but not Python's
                return {"float": repr(float(value)), "bits": 8 * min(value.itemsize, 8)}
            case np.generic():
                return self.value(value.item())
            case float() if not math.isfinite(value):
                return {"float": repr(value)}
            case None | bool() | int() | float() | str():
                return value
            case list() | tuple() if not hasattr(value, "_fields"):
                items = [
                    self.value(item, item_annotation(annotation, index), fitted=fitted)
                    for index, item in enumerate(value)
                ]
                return items if isinstance(value, list) else {"tuple": items}
            case dict() if all(isinstance(key, str) for key in value):
                each = item_annotation(annotation, 0)
                return {"dict": {k: self.value(v, each, fitted=fitted) for k, v in value.items()}}
            case np.ndarray() if _is_storable(value):
                write_array(self._arrays, place, value)
                by_column = value.ndim > 1 and value.strides[0] < value.strides[-1]
                return {"array": place, "order": "F"} if by_column else {"array": place}
            case Dataset():
                write_dataset(self._arrays.create_group(place), value)
                return {"dataset": place}
            case Estimator() if fitted and value.__sklearn_is_fitted__():
                return {"model": self._model(value)}
            case Configurable():
                needed = fitted and not isinstance(value, Estimator)
                return {"component": self._component(value, fitted=needed)}
            case _ if dataclasses.is_dataclass(value):
                return self._record(value, annotation)
        what = f"{value.dtype} array" if isinstance(value, np.ndarray) else type(value).__name__
        raise MilkitError(
            f"The model cannot be saved: it holds a {what}, and a model file holds "
            "only arrays, JSON and registered components, never pickles. "
            "Use one of milkit's algorithms in its place."
        )

    def _model(self, model: Estimator) -> dict[str, Any]:
        training = training_of(model)
        if any(type(p) is not getattr(model, "predictor", None) for p in model.predictors_):
            raise MilkitError(f"To be saved, {title(model)} must name its `predictor` class.")
        return {
            "algorithm": self._component(model, fitted=False),
            "training": self._fields(training),
            "predictors": [self._fields(predictor) for predictor in model.predictors_],
        }

    def _component(self, component: Configurable, *, fitted: bool) -> dict[str, Any]:
        if (entry := registry.entry_of(type(component))) is None:
            raise MilkitError(
                f"The model cannot be saved, because no plugin lists {title(component)}. "
                "List it in a hook, and install that plugin or load it with milkit.load_plugin."
            )
        params = {}
        for name, parameter in parameters(type(component)).items():
            value = getattr(component, name)
            if parameter.slot is not None and isinstance(value, str):
                params[name] = self.value(parameter.slot.resolve(value), fitted=fitted)
                params[name]["component"]["spelling"] = value
            elif name != "n_jobs":  # which belongs to the machine, not to the model
                params[name] = self.value(value, parameter.annotation, fitted=fitted)
        record = {
            "kind": component.kind,
            "name": entry.name,
            "distribution": entry.distribution,
            "version": entry.version,
            "params": params,
        }
        if not fitted:
            return record
        return record | {"state": self._named(component, list(filter(is_learnt, vars(component))))}

    def _record(self, record: Any, annotation: Any) -> dict[str, Any]:
        options = record_classes(annotation)
        if type(record) not in options:
            raise MilkitError(
                f"The model cannot be saved: a field that holds a {type(record).__name__} must be "
                "annotated with that very class, or with a union that includes it."
            )
        option = options.index(type(record))
        return {"record": self._fields(record)} | ({"option": option} if option else {})

    def _fields(self, record: Any) -> dict[str, Any]:
        if not dataclasses.is_dataclass(record):
            raise MilkitError(f"To be saved, {type(record).__name__} must be a dataclass.")
        return self._named(record, [f.name for f in dataclasses.fields(record) if f.init])

    def _named(self, owner: Any, names: list[str]) -> dict[str, Any]:
        hints, nodes = hints_of(type(owner)), {}
        axes: dict[str, int] = {}
        for name in names:
            value, annotation = getattr(owner, name), hints.get(name, Any)
            nodes[name] = self.value(value, annotation)
            check_field(name, value, annotation, axes)  # as loading will, when it is too late
        return nodes


def _is_storable(array: np.ndarray[Any, Any]) -> bool:
    if array.dtype == object:
        return all(isinstance(item, str) for item in array.flat)
    return array.dtype.kind in "biufU"
