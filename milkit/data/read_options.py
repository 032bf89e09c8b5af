"""What the user asks of a reader, and where the reader reports what it finds wrong."""

import math
from dataclasses import dataclass, field
from os import PathLike
from typing import TYPE_CHECKING

from milkit.data.problems import Problems
from milkit.errors import MilkitError
from milkit.typing import Task

if TYPE_CHECKING:
    from milkit.data.reading import Reader
    from milkit.estimator import Estimator, Training


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """How to read a file. These are the keywords of `read`, and options on the command line.

    Attributes
    ----------
    bag_column, label_column, ignore_columns
        Columns by name, or by position from 1.
    group_by
        A column to keep out of the features, if the file has it.
    labels
        A table of labels and other bag columns, joined by bag id.
    mixed_labels
        Where labels differ inside a bag, "max" takes the largest, or the positive class.
        Any other value names the class that wins.
    task
        Whether labels are classes or real values; by default, told from their spelling.
    allow_missing
        Let missing values through as NaN, for an estimator to impute.
    skip_bad
        Leave out, with a warning, unreadable files of a folder and bags without a usable label.
    reader
        The reader and its settings; by default, the one that accepts the path.
    like
        A fitted model. The data is read as its training data was, and labels are optional.
    """

    bag_column: str | int | None = None
    label_column: str | int | None = None
    ignore_columns: tuple[str | int, ...] = ()
    group_by: str | None = None
    labels: str | PathLike[str] | None = None
    mixed_labels: str | None = None
    task: Task | None = None
    allow_missing: bool = False
    skip_bad: bool = False
    reader: "Reader | str | None" = None
    like: "Estimator | None" = None
    _faults: Problems = field(default_factory=Problems, repr=False)
    _remarks: Problems = field(default_factory=Problems, repr=False)

    def __post_init__(self) -> None:
        if isinstance(self.ignore_columns, str | int):
            raise MilkitError(f"ignore_columns takes a list, as in [{self.ignore_columns!r}].")

    @property
    def model_features(self) -> list[str] | list[None] | None:
        """The names of the features of `like`, each None if they have none."""
        if (training := self._training) is None:
            return None
        names = training.feature_names
        return [None] * training.n_features if names is None else list(map(str, names))

    def report(self, kind: str, place: str = "", *, fatal: bool = True) -> None:
        """Note a fault and carry on, so that `read` can list every fault at once.

        `kind` is a sentence on what is wrong, then others on what to do. Faults of one kind are
        counted together. `read` raises for those that are `fatal`, and warns of the rest.
        """
        (self._faults if fatal else self._remarks).add(kind, place)

    def report_bad(self, what: str, place: str, advice: str | None = None) -> None:
        """Report a file or a bag that the reader leaves out. Every one of these is listed.

        With `advice` on how to mend it, that is fatal unless `skip_bad` is set.
        """
        if advice is None or self.skip_bad:
            self._remarks.add(f"{what}. Left out.", place, limit=math.inf)
        else:
            self._faults.add(f"{what}. {advice}, or give --skip-bad.", place, limit=math.inf)

    @property
    def _training(self) -> "Training | None":
        if self.like is None:
            return None
        from milkit.estimator import training_of

        return training_of(self.like)
