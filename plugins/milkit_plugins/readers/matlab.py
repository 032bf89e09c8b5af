"""The reader of the MATLAB layouts in which the classic data sets circulate."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import h5py
import numpy as np

import milkit
from milkit.typing import Floats
from milkit_plugins.readers.names import quoted


@dataclass
class MatlabReader(milkit.Reader):
    """MATLAB files: Andrews' features, bag_ids and labels, or a PRTools dataset."""

    name = "matlab"
    suffixes = (".mat",)

    def __call__(self, path: Path, options: milkit.ReadOptions) -> milkit.Dataset:
        variables = _load(path)
        datasets = [v for v in variables.values() if {"data", "nlab"} <= _fields(v)]
        try:
            if {"features", "bag_ids"} <= variables.keys():
                return _andrews(variables, options)
            if len(datasets) == 1:
                return _prtools(datasets[0].flat[0], options)
        except milkit.MilkitError:
            raise
        except (LookupError, TypeError, ValueError, AttributeError) as error:
            raise milkit.MilkitError(f"Its variables do not fit together: {error}") from error
        raise milkit.MilkitError(
            "Expected the variables features, bag_ids and labels, or one PRTools dataset, "
            f"but it holds {quoted(list(variables)) or 'nothing'}."
        )


def _load(path: Path) -> dict[str, Any]:
    from scipy.io import loadmat

    if h5py.is_hdf5(path):
        raise milkit.MilkitError(
            "It is a MATLAB v7.3 file, which is HDF5 but not one of milkit's formats. "
            "In MATLAB, save it again with save(..., '-v7')."
        )
    try:
        return {name: value for name, value in loadmat(path).items() if not name.startswith("__")}
    except Exception as error:  # SciPy's parser fails on a damaged file in a dozen ways
        raise milkit.MilkitError(f"It is damaged, or is not a MATLAB file: {error}") from error


def _fields(value: Any) -> set[str]:
    return set(getattr(getattr(value, "dtype", None), "names", None) or ())


def _andrews(variables: dict[str, Any], options: milkit.ReadOptions) -> milkit.Dataset:
    """Labels are given to instances, and a bag is positive if any of its instances is."""
    instances = _matrix(variables["features"])
    bags = _cells(variables["bag_ids"], len(instances), "bag_ids")
    labels = (
        _cells(variables["labels"], len(instances), "labels") if "labels" in variables else None
    )
    if labels is not None and len(set(labels)) <= 2:
        options = dataclasses.replace(options, mixed_labels=options.mixed_labels or "max")
    return milkit.group_rows(instances, bags, labels, options)


def _prtools(record: Any, options: milkit.ReadOptions) -> milkit.Dataset:
    instances = _matrix(record["data"])
    bags = None
    if "ident" in _fields(record) and "milbag" in _fields(record["ident"]):
        bags = _cells(record["ident"].flat[0]["milbag"], len(instances), "ident.milbag")
    else:
        options.report("It has no ident.milbag, so each row is a bag.", fatal=False)
    classes, numbers, current = record["lablist"], record["nlab"], 0
    if classes.dtype == object and classes.ndim == 2 and classes.shape[1] == 4:
        # Several label lists, one a row; the last row says which of them is in use.
        current = int(classes[-1, 1].item()) - 1
        classes = classes[current, 0]
    spelt = ["", *_cells(classes)]  # nlab counts from 1, and 0 is unlabelled
    numbers = numbers.reshape(len(instances), -1)[:, current].astype(int)
    if numbers.min() < 0 or numbers.max() >= len(spelt):
        raise milkit.MilkitError(f"nlab must count from 1 to the {len(spelt) - 1} of lablist.")
    titles = _cells(record["featlab"]) if "featlab" in _fields(record) else []
    return milkit.group_rows(
        instances,
        bags,
        [spelt[number] for number in numbers],
        dataclasses.replace(options, mixed_labels=options.mixed_labels or "max"),
        feature_names=titles if len(titles) == instances.shape[1] else None,
    )


def _dense(value: Any) -> Any:
    if not hasattr(value, "toarray"):
        return value
    milkit.require_memory(value.shape[0] * value.shape[1] * 8, "The sparse matrix, made dense,")
    if hasattr(value, "check_format"):
        value.check_format(full_check=True)  # toarray trusts the indices
    return value.toarray()


def _matrix(value: Any) -> Floats:
    return milkit.Dataset(_dense(value), allow_missing=True).instances[:]


def _cells(value: Any, length: int | None = None, name: str = "") -> list[str]:
    """Spell a vector of numbers, a padded character matrix or a cell array as text."""
    items = [np.ravel(item)[0].item() for item in np.ravel(_dense(value))]
    if length is not None and len(items) != length:
        raise milkit.MilkitError(f"{name} has {len(items):,} values for {length:,} instances.")
    whole = all(isinstance(item, float) and item.is_integer() for item in items)
    return [str(int(item) if whole else item).strip() for item in items]
