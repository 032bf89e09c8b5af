"""The finished folds of a comparison, kept on disk so that an interrupted run resumes.

A journal is one JSON object a line. Each fold is filed under a digest of all that decides its
result, so a record is either exactly right for a run or invisible to it.
"""

import hashlib
import json
import sys
from contextlib import suppress
from importlib.metadata import version
from os import PathLike
from pathlib import Path

import joblib
import numpy as np
from sklearn.base import clone

from milkit import registry
from milkit.data.dataset import Dataset
from milkit.errors import MilkitError, warn
from milkit.estimator import Estimator
from milkit.evaluation.trial import Trial
from milkit.memory import memory_budget

_HEADER = b'{"format": "milkit.journal"}'
_LIBRARIES = ("milkit", "numpy", "scipy", "scikit-learn")


class Journal:
    """Trials by key, each appended to a file as soon as it is added."""

    def __init__(self, path: str | PathLike[str]) -> None:
        self._path = Path(path)
        self.trials: dict[str, Trial] = {}
        try:
            with self._path.open("a+b") as file:
                file.seek(0)
                if not (start := file.read(len(_HEADER))):
                    file.write(_HEADER)
                elif start != _HEADER:
                    raise MilkitError(f"{path} is not a comparison's journal. Name another file.")
                for line in file:
                    self._recall(line)
        except OSError as error:
            raise MilkitError(f"Cannot keep a journal in {path}: {error.strerror}.") from error

    def _recall(self, line: bytes) -> None:
        with suppress(ValueError, KeyError, TypeError):  # a line cut short is a fold to run again
            record = json.loads(line)
            counts = None if record["confusion"] is None else np.array(record["confusion"])
            self.trials[record["key"]] = Trial(record["metrics"], record["seconds"], counts)

    def add(self, key: str, trial: Trial) -> None:
        """Record a trial. If the disk refuses it, the run goes on."""
        self.trials[key] = trial
        record = json.dumps({"key": key, **vars(trial)}, default=np.ndarray.tolist)
        try:
            with self._path.open("ab") as file:
                file.write(b"\n" + record.encode())  # the newline ends any line cut short
        except OSError as error:
            warn(f"Cannot write {self._path}: {error.strerror}. This run may not resume.")


def data_digest(data: Dataset) -> str:
    """Digest everything that an algorithm can see of the data, at its full precision."""
    blocks = data.map_blocks(
        lambda block: hashlib.sha256(np.ascontiguousarray(block.instances).data).hexdigest()
    )
    rest = {name: value for name, value in vars(data).items() if name != "instances"}
    return str(joblib.hash([blocks, rest]))


def model_digest(model: Estimator) -> str:
    """Digest a model's settings, the code that may run for it, and the memory that it may use."""
    entries = [
        entry for kind in registry.HOOKS if kind != "reader" for entry in registry.entries(kind)
    ]
    params = clone(model).set_params(n_jobs=None).get_params()
    classes = {type(model), *map(type, params.values()), *(entry.cls for entry in entries)}
    files = {getattr(sys.modules.get(cls.__module__), "__file__", None) for cls in classes}
    sources = sorted(Path(file).read_bytes() for file in files if file and Path(file).is_file())
    versions = [*map(version, _LIBRARIES), *sorted({(e.distribution, e.version) for e in entries})]
    name = f"{type(model).__module__}.{type(model).__qualname__}"
    return str(joblib.hash([name, params, sources, versions, memory_budget()]))
