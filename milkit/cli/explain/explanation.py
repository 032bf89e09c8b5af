"""All that ``explain`` has to say, in words and tables that the terminal and the page share."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import joblib

from milkit import annotations
from milkit.cli import output
from milkit.cli.explain.sections import Section, bag_section, finding_sections
from milkit.data.dataset import Dataset
from milkit.errors import MilkitError, listing, warn
from milkit.estimator import Estimator, training_of
from milkit.evaluation.metrics import measure
from milkit.predictions import Predictions
from milkit.predictor import Findings
from milkit.text import printable

_CLASSES_SHOWN = 8
_TRAINED_ON = (
    "The model was trained on this data, so it looks better here than it is. "
    "`milkit evaluate` gives an honest figure."
)
_OTHER_DATA = (
    "This data differs from the training data. The two may still share bags, "
    "and on those the model looks better than it is."
)


class Lesson(NamedTuple):
    """What one of a model's predictors learnt."""

    found: Findings
    sections: list[Section]


@dataclass
class Explanation:
    """A model's findings and, if there is data, its predictions. `top` bounds every list."""

    model: Estimator
    facts: dict[str, str]
    lessons: list[Lesson]
    top: int | None
    predictions: Predictions | None = None
    trained_on: bool = False
    metrics: dict[str, str] = field(default_factory=dict)
    bags: Section | None = None

    @classmethod
    def of(
        cls, path: str, model: Estimator, source: str | None, data: Dataset | None, top: int | None
    ) -> "Explanation":
        """Explain the model at `path`, on the data read from `source`."""
        explanation = cls(model, _model_facts(path, model), _lessons(model, top), top)
        if data is not None:
            explanation.facts["Data"] = f"{printable(source)}: {output.describe_size(data)}"
            explanation._predict(_with_known_labels(model, data))
        return explanation

    def _predict(self, data: Dataset) -> None:
        predictions = self.predictions = Predictions.of(self.model, data)
        self.trained_on = predictions.were_trained_on
        self.bags = bag_section(predictions, self.top)
        if data.labels is not None:
            self.metrics = {
                output.METRIC_NAMES.get(name, name.capitalize()): output.format_metric(name, value)
                for name, value in measure(predictions.coding, data.y, predictions.scores).items()
            }

    @property
    def caution(self) -> str:
        """Whether the data was trained on, and what follows from that."""
        if self.predictions is None:
            return ""
        return _TRAINED_ON if self.trained_on else _OTHER_DATA

    @property
    def sections(self) -> list[Section]:
        """Every section, in the order of reading."""
        learnt = [section for lesson in self.lessons for section in lesson.sections]
        return learnt + ([self.bags] if self.bags else [])


def _lessons(model: Estimator, top: int | None) -> list[Lesson]:
    """Return a lesson for each class, or just one where they would all say the same."""
    training, findings = training_of(model), model.findings()
    titles = [f"What marks out the class {printable(c)}" for c in training.coding.concerns]
    if len({joblib.hash(found) for found in findings}) == 1:
        titles = ["What was learnt"]
    lessons = [
        Lesson(found, finding_sections(title, found, training, top))
        for title, found in zip(titles[: max(top or 0, _CLASSES_SHOWN)], findings, strict=False)
    ]
    if len(lessons) < len(titles):
        note = f"{len(lessons)} of the {len(titles)} are explained; --top {len(titles)} shows all."
        lessons.append(Lesson(Findings(), [Section("The other classes", [note])]))
    return lessons


def _model_facts(path: str, model: Estimator) -> dict[str, str]:
    training = training_of(model)
    coding, defaults = training.coding, _settings(type(model)())
    changed = [f"{k}={v}" for k, v in _settings(model).items() if v != defaults.get(k)]
    if coding.classes is None:
        labels = f"real values from {coding.low:.4g} to {coding.high:.4g}"
    else:
        labels = listing(coding.classes, _CLASSES_SHOWN)
    return {
        "Model": f"{printable(path)}: {model.name}, on {training.n_features:,} features",
        "Settings": printable(", ".join(changed)),
        "Labels": labels,
        "Positive class": "" if model.positive_ is None else printable(model.positive_),
    }


def _settings(model: Estimator) -> dict[str, Any]:
    return {
        name: annotations.spell(getattr(value, "name", value))
        for name, value in model.get_params().items()
        if name.rpartition("__")[2] not in ("n_jobs", "random_state")
    }


def _with_known_labels(model: Estimator, data: Dataset) -> Dataset:
    """Spell the labels as in training. If that cannot be done, key instances still can."""
    if data.labels is None:
        return data
    coding = training_of(model).coding
    try:
        return data.with_labels(coding.respell(data.labels), coding.task)
    except MilkitError as error:
        warn(f"{error} The data is explained without its labels.")
        return data.with_labels(None)
