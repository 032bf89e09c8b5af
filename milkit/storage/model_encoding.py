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
from milkit.storage.writing import write_array


class Encoder:
    """Writes arrays into a file, and returns the JSON that refers to them."""

    def __init__(self, file: h5py.File) -> None:
        self._arrays = file.create_group("arrays")

    def manifest(self, model: Estimator) -> dict[str, Any]:
        """Encode a whole model."""
        return {"milkit_version": version("milkit"), **self._model(model)}

    def _model(self, model: Estimator) -> dict[str, Any]:
        training = training_of(model)
        if not hasattr(model, "predictor") or any(
            type(learnt) is not model.predictor for learnt in model.predictors_
        ):
            raise MilkitError(f"To be saved, {title(model)} must name its `predictor` class.")
        return {
            "algorithm": self._component(model),
            "training": self._fields(training),
            "predictors": [self._fields(predictor) for predictor in model.predictors_],
        }

    def _component(self, component: Configurable) -> dict[str, Any]:
        if (entry := registry.entry_of(type(component))) is None:
            raise MilkitError(
                f"The model cannot be saved, because no plugin lists {title(component)}. "
                "List it in a hook, and install that plugin or load it with milkit.load_plugin."
            )
        params = {}
        for name, parameter in parameters(type(component)).items():
            value = getattr(component, name)
            if parameter.slot is not None and isinstance(value, str):
                record = self._component(parameter.slot.resolve(value))
                params[name] = {"component": record | {"spelling": value}}
            elif name != "n_jobs":  # which belongs to the machine, not to the model
                params[name] = self._value(value, fitted=False)
        return {
            "kind": component.kind,
            "name": entry.name,
            "distribution": entry.distribution,
            "version": entry.version,
            "params": params,
        }

    def _fields(self, record: Any) -> dict[str, Any]:
        if not dataclasses.is_dataclass(record):
            raise MilkitError(f"To be saved, {type(record).__name__} must be a dataclass.")
        fields = [field.name for field in dataclasses.fields(record) if field.init]
        return {name: self._value(getattr(record, name)) for name in fields}

    def _value(self, value: Any, *, fitted: bool = True) -> Any:
        place = str(len(self._arrays))
        match value:
            case np.generic():
                return self._value(value.item())
            case float() if not math.isfinite(value):
                return {"float": repr(value)}
            case None | bool() | int() | float() | str():
                return value
            case list():
                return [self._value(item, fitted=fitted) for item in value]
            case tuple():
                return {"tuple": self._value(list(value), fitted=fitted)}
            case np.ndarray() if value.ndim == 0:
                return self._value(value.item())
            case np.ndarray():
                write_array(self._arrays, place, value)
                return {"array": place}
            case Dataset():
                write_dataset(self._arrays.create_group(place), value)
                return {"dataset": place}
            case Estimator() if fitted and value.__sklearn_is_fitted__():
                return {"model": self._model(value)}
            case Configurable():
                learnt = [n for n in vars(value) if fitted and n[-1] == "_" and n[0] != "_"]
                state = {name: self._value(getattr(value, name)) for name in learnt}
                return {"component": self._component(value) | {"state": state}}
            case _ if dataclasses.is_dataclass(value):
                return {"record": self._fields(value)}
        raise MilkitError(
            f"The model cannot be saved: it holds a {type(value).__name__}, and a model file holds "
            "only arrays, JSON and registered components, never pickles. "
            "Use one of milkit's algorithms in its place."
        )
