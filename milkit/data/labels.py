"""Labels as users spell them, and their translation to the 0-to-1 targets that algorithms see."""

import math
import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from milkit.errors import MilkitError, listing
from milkit.typing import Array, Floats, Task

MAX_CLASSES = 100

_POSITIVE_WORDS = frozenset(
    "abnormal active binder cancer case disease diseased malignant p pos positive present "
    "t true tumor tumour y yes".split()
)
_NEGATIVE_WORDS = frozenset(
    "absent benign control decoy f false healthy inactive n neg negative no non none normal "
    "not".split()
)
_NEGATING_PREFIXES = ("non", "not", "in", "un")
_MISSING = frozenset(["", "?", "na", "n/a", "#n/a", "nan", "null"])
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)


def label_key(label: object) -> float | str:
    """Return what identifies a class, whatever its spelling: ``+1``, ``1.`` and 1 share a key."""
    text = str(label).strip()
    return float(text) if _NUMBER.fullmatch(text) else text.casefold()


def is_missing(cell: str) -> bool:
    """Say whether a label's cell means that there is no label."""
    return cell.strip().casefold() in _MISSING


def parse_labels(cells: Sequence[str]) -> Array:
    """Turn a file's label cells into labels, one spelling to a class.

    Plain integers become integers, and real values floats. Anything else stays the text that it
    was, so that predictions come back as the user wrote them.
    """
    keys = {cell: label_key(cell) for cell, _ in Counter(cells).most_common()}
    usual: dict[float | str, str] = {}
    for cell, key in keys.items():
        usual.setdefault(key, cell.strip())
    numbers = [key for key in usual if isinstance(key, float)]
    if len(numbers) == len(usual):
        values = np.array([keys[cell] for cell in cells], dtype=np.float64)
        if all(re.fullmatch(r"0|-?[1-9]\d{0,14}", text) for text in usual.values()):
            return values.astype(np.int64)
        has_point = any(not text.lstrip("+-").isdigit() for text in usual.values())
        plain = all(repr(key) == text for key, text in usual.items())
        if plain or (has_point and infer_task(values) == "regression"):
            return values
    return np.array([usual[keys[cell]] for cell in cells], dtype=object)


def highest_label(labels: Sequence[Any], classes: Collection[Any], rule: str) -> Any:
    """Choose among one bag's labels: by the rule "max", or the class that `rule` names."""
    keys = [label_key(label) for label in labels]
    if rule != "max" and label_key(rule) in keys:
        return labels[keys.index(label_key(rule))]
    if rule == "max" and all(isinstance(key, float) for key in keys):
        return labels[keys.index(max(keys))]
    if rule == "max" and len(classes) == 2:
        ordered = sorted(labels)
        return ordered[_choose_positive(np.array(ordered, object), None)]
    raise MilkitError(
        f"--mixed-labels {rule} cannot choose among {listing(labels)}. Name the class that wins."
    )


def infer_task(labels: Array) -> Task:
    """Floats are real labels, unless they are at most two whole numbers; the rest are classes."""
    if labels.dtype.kind != "f":
        return "classification"
    values = np.unique(labels)
    whole = len(values) <= 2 and bool((values == np.round(values)).all())
    return "classification" if whole else "regression"


def real_values(labels: Array) -> Floats:
    """Return labels as numbers, or name those that are not."""
    try:
        return labels.astype(np.float64)
    except ValueError:
        words = [label for label in dict.fromkeys(labels) if isinstance(label_key(label), str)]
        raise MilkitError(f"Real labels must be numbers, but there is {listing(words)}.") from None


@dataclass
class LabelCoding:
    """Maps labels to targets, one column for each predictor, and scores back to labels.

    Attributes
    ----------
    classes
        The sorted classes, or None for real labels.
    positive
        With two classes, the position of the positive one.
    low, high
        The real labels that map to 0 and 1.
    """

    classes: Array | None = None
    positive: int | None = None
    low: float = 0.0
    high: float = 1.0

    @classmethod
    def fit(cls, labels: Array, task: Task, positive: object = None) -> "LabelCoding":
        """Learn the coding from training labels."""
        distinct = np.array(sorted(set(labels.tolist())), dtype=labels.dtype)
        if len(distinct) < 2:
            raise MilkitError(
                f"Every training bag has the label {listing(distinct)}: with only one class "
                "there is nothing to learn. Check the label column."
            )
        if positive is not None and (task == "regression" or len(distinct) > 2):
            raise MilkitError(
                f"--positive needs two classes, but there are {len(distinct)} labels."
            )
        if task == "regression":
            values = real_values(labels)
            return cls(low=float(values.min()), high=float(values.max()))
        if len(distinct) > min(MAX_CLASSES, max(10, len(labels) // 2)):
            raise MilkitError(
                f"{len(labels):,} bags have {len(distinct):,} different labels "
                f"({listing(distinct)}): too many for classes. "
                "If they are measurements, give --task regression."
            )
        return cls(distinct, _choose_positive(distinct, positive) if len(distinct) == 2 else None)

    @property
    def task(self) -> Task:
        return "regression" if self.classes is None else "classification"

    @property
    def concerns(self) -> list[Any]:
        """The class that each predictor recognises; None for real labels."""
        if self.classes is None:
            return [None]
        classes: list[Any] = self.classes.tolist()
        return classes if self.positive is None else [classes[self.positive]]

    def respell(self, labels: Array) -> Array:
        """Return other bags' labels as the training data spelt them."""
        if self.classes is None:
            return real_values(labels)
        return self.classes[self._positions(labels, self.classes)]

    def targets(self, labels: Array) -> Floats:
        """Return a (bags, predictors) array: 0 or 1 for classes, scaled values for real labels."""
        if self.classes is None:
            return ((real_values(labels) - self.low) / (self.high - self.low))[:, None]
        wanted = np.arange(len(self.classes)) if self.positive is None else [self.positive]
        return np.array(np.equal.outer(self._positions(labels, self.classes), wanted), np.float64)

    def in_user_units(self, scores: Floats) -> Floats:
        """Undo the scaling of real labels, and drop the last axis of a single predictor."""
        scores = scores[:, 0] if scores.shape[1] == 1 else scores
        return self.low + scores * (self.high - self.low)

    def decide(self, scores: Floats) -> Array:
        """Turn scores in the user's units into labels."""
        if self.classes is None:
            return scores
        if self.positive is None:
            return np.asarray(self.classes[scores.argmax(axis=1)])
        return self.classes[np.where(scores > 0, self.positive, 1 - self.positive)]

    @staticmethod
    def _positions(labels: Array, classes: Array) -> Array:
        known = {label_key(label): i for i, label in enumerate(classes.tolist())}
        exact = {label: i for i, label in enumerate(classes.tolist())}
        values = labels.tolist()
        found = {v: exact.get(v, known.get(label_key(v))) for v in set(values)}
        if strangers := [label for label, position in found.items() if position is None]:
            raise MilkitError(
                f"The label {listing(strangers)} is not among the classes of the training data "
                f"({listing(classes)})."
            )
        return np.array([found[value] for value in values])


def _choose_positive(classes: Array, asked: object) -> int:
    keys = [label_key(label) for label in classes]
    if asked is None:
        ranks = [_rank(keys[0], keys[1]), _rank(keys[1], keys[0])]
        return 0 if ranks[0] > ranks[1] else 1
    if label_key(asked) not in keys:
        raise MilkitError(f"The positive class {asked!r} is not one of {listing(classes)}.")
    return keys.index(label_key(asked))


def _rank(key: float | str, other: float | str) -> float:
    """Score how much one of two classes reads as the positive one."""
    if isinstance(key, float):
        return key if isinstance(other, float) else 0
    words = re.findall(r"[^\W_]+", key)
    other_word = "".join(re.findall(r"[^\W_]+", str(other)))
    if key == "-" or any("".join(words) == prefix + other_word for prefix in _NEGATING_PREFIXES):
        return -math.inf
    if _NEGATIVE_WORDS.intersection(words):
        return -1
    return 1 if _POSITIVE_WORDS.intersection(words) else 0
