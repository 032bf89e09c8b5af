"""Multiple-instance learning: learning from labelled bags of unlabelled instances."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from milkit import typing
from milkit.components import (
    BagKernel,
    EStep,
    Initializer,
    Kernel,
    Learner,
    Objective,
    Optimizer,
    Outcome,
    PerBagEStep,
    PerStartOptimizer,
    Selector,
)
from milkit.data.dataset import Bag, Dataset
from milkit.data.generators import generate
from milkit.data.hdf5_matrix import hdf5_matrix
from milkit.data.lazy import LazyInstances
from milkit.data.reading import Reader, ReadOptions, read
from milkit.data.rows import group_rows
from milkit.data.writing import write
from milkit.errors import MilkitError, MilkitWarning
from milkit.hookspecs import hookimpl
from milkit.memory import memory_budget, require_memory, use_memory
from milkit.predictor import Findings, Predictor
from milkit.progress import progress
from milkit.registry import load_plugin
from milkit.spreadsheet import protect_cell
from milkit.threads import map_threads
from milkit.workers import map_batches, use_cluster

if TYPE_CHECKING:
    from milkit.estimator import Estimator, create
    from milkit.evaluation.comparison import Comparison, compare
    from milkit.evaluation.tuning import tune
    from milkit.evaluation.validation import Evaluation, evaluate
    from milkit.storage.model_file import load_model, save_model

__all__ = [
    "Bag",
    "BagKernel",
    "Comparison",
    "Dataset",
    "EStep",
    "Estimator",
    "Evaluation",
    "Findings",
    "Initializer",
    "Kernel",
    "LazyInstances",
    "Learner",
    "MilkitError",
    "MilkitWarning",
    "Objective",
    "Optimizer",
    "Outcome",
    "PerBagEStep",
    "PerStartOptimizer",
    "Predictor",
    "ReadOptions",
    "Reader",
    "Selector",
    "compare",
    "create",
    "evaluate",
    "generate",
    "group_rows",
    "hdf5_matrix",
    "hookimpl",
    "load_model",
    "load_plugin",
    "map_batches",
    "map_threads",
    "memory_budget",
    "progress",
    "protect_cell",
    "read",
    "require_memory",
    "save_model",
    "tune",
    "typing",
    "use_cluster",
    "use_memory",
    "write",
]

# These modules load scikit-learn, which takes most of a second and which reading does not need.
_DEFERRED = {
    "Estimator": "estimator",
    "create": "estimator",
    "Comparison": "evaluation.comparison",
    "compare": "evaluation.comparison",
    "tune": "evaluation.tuning",
    "Evaluation": "evaluation.validation",
    "evaluate": "evaluation.validation",
    "load_model": "storage.model_file",
    "save_model": "storage.model_file",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        if name == "__version__":
            return import_module("importlib.metadata").version("milkit")
        if name not in _DEFERRED:
            raise AttributeError(f"module 'milkit' has no attribute {name!r}")
        return getattr(import_module(f"milkit.{_DEFERRED[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
