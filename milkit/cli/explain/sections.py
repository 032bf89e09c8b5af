"""The tables of an explanation: features, kept rows, and bags with their key instances."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from milkit.cli.tables import Table
from milkit.estimator import Training
from milkit.predictions import Predictions
from milkit.predictor import Findings
from milkit.text import printable
from milkit.typing import Array, Ints

FEATURES_SHOWN = 20
_BAGS_SHOWN = 200
_KEYS_SHOWN = 3
_KEPT_COLUMNS = 6


@dataclass
class Section:
    """A heading, some sentences, and perhaps a table."""

    title: str
    notes: list[str]
    table: Table | None = None

    def text(self) -> str:
        """Lay the section out for a terminal."""
        lines = [
            *map(printable, self.notes),
            *(self.table.text().split("\n") if self.table else ()),
        ]
        return "\n  ".join([self.title, *lines])


def finding_sections(
    title: str, found: Findings, training: Training, top: int | None
) -> list[Section]:
    """Return a section of the algorithm's notes, and one for each table that it can fill."""
    columns = _ranked_features(found, training.n_features)
    tables = []
    if len(columns):
        tables.append(_feature_section(found, training, columns, top or FEATURES_SHOWN))
    if found.kept is not None:
        shown = columns if len(columns) else np.arange(training.n_features)
        tables.append(_kept_section(found, training, shown[:_KEPT_COLUMNS], top or _BAGS_SHOWN))
    silence = [] if tables else ["This algorithm reports no concept, features or kept rows."]
    return [Section(title, found.notes or silence), *tables]


def _ranked_features(found: Findings, n_features: int) -> Ints:
    if found.importance is not None:
        chosen = np.arange(n_features) if found.features is None else found.features
        return chosen[np.argsort(-found.importance[chosen], kind="stable")]
    if found.features is not None:
        return found.features
    return np.arange(0 if found.concept is None else n_features)


def _feature_section(found: Findings, training: Training, columns: Ints, top: int) -> Section:
    shown, notes = columns[:top], []
    cells = {"Feature": [training.name_of(column) for column in shown]}
    if found.features is not None:
        notes.append(f"{len(columns):,} of the {training.n_features:,} features were chosen.")
    if found.importance is not None:
        cells["Importance"] = [f"{share:.1%}" for share in found.importance[shown]]
    if found.concept is not None:
        spreads = np.full(training.n_features, np.inf)
        spreads[training.scaling.columns] = training.scaling.scale
        if found.tolerance is not None:
            spreads = np.fmin(spreads, found.tolerance)
        cells["Concept"] = [_value(found.concept[c], spreads[c]) for c in shown]
        notes.append("The concept is the ideal instance, in each feature's own units.")
    if found.tolerance is not None:
        cells["Tolerance"] = [
            f"± {_value(t, t)}".replace("± any", "any") for t in found.tolerance[shown]
        ]
        notes.append("A tolerance is how far that feature alone may stray from it.")
    notes += _left_out(top, len(columns), "first")
    return Section("Features", notes, _table(cells, 1))


def _kept_section(found: Findings, training: Training, columns: Ints, top: int) -> Section:
    kept, rows = found.kept or [], found.kept_instances
    header, cells = ["Id"], [[str(bag)] for bag in kept[:top]]
    notes = _left_out(top, len(kept), "first")
    if rows is not None and len(rows) == len(kept):
        header += [training.name_of(column) for column in columns]
        for row, values in zip(cells, rows[:, columns], strict=False):
            row += [f"{value:.6g}" if np.isfinite(value) else "constant" for value in values]
        if len(columns) < training.n_features:
            notes.append(f"{len(columns)} of their {training.n_features:,} features are shown.")
    return Section(
        f"{'Bags' if rows is None else 'Rows'} kept ({len(kept):,})", notes, Table(header, cells)
    )


def bag_section(predictions: Predictions, top: int | None) -> Section:
    """List the bags, highest score first. Only the instances of those listed are scored."""
    top = top or _BAGS_SHOWN
    shown = predictions[np.argsort(-predictions.bag_scores, kind="stable")[:top]]
    data, real = shown.data, shown.coding.classes is None
    cells = {"Bag": list(map(str, data.bag_ids))}
    if not predictions.data.is_table:
        cells["Key instances (score)"] = [_keys(shown, *bag) for bag in pairwise(data.bag_offsets)]
    if data.labels is not None:
        cells["Actual"] = _labels(data.labels, real)
    cells["Predicted"] = _labels(shown.labels, real)
    if not real:
        cells["Score"] = [f"{score:.3g}" for score in shown.bag_scores]
    notes = _left_out(top, len(predictions.data), "highest")
    if data.instance_ids is None and not predictions.data.is_table:
        notes.append("An instance is named by its position in its bag, from 0.")
    return Section("Bags", notes, _table(cells, 1 if predictions.data.is_table else 2))


def _keys(predictions: Predictions, first: int, last: int) -> str:
    scores = predictions.instance_scores
    rows = first + np.argsort(-scores[first:last], kind="stable")[:_KEYS_SHOWN]
    pairs = zip(predictions.instance_ids(rows), scores[rows], strict=True)
    return ", ".join(f"{name} ({score:.3g})" for name, score in pairs)


def _labels(labels: Array, real: bool) -> list[str]:
    return [f"{label:.5g}" if real else str(label) for label in labels]


def _value(value: float, spread: float) -> str:
    """Write a value with enough figures to place it within its spread, however far from 0 it is."""
    if not np.isfinite(value):
        return "any"
    figures = 3 + int(np.log10(np.clip(abs(value) / max(spread, 1e-100), 1, 1e12)))
    return f"{float(f'{value:.{figures}g}'):.15g}"


def _left_out(top: int, total: int, which: str) -> list[str]:
    if top >= total:
        return []
    return [f"These are the {which} {top:,} of {total:,}; --top {total} shows all."]


def _table(columns: dict[str, list[str]], text_columns: int) -> Table:
    return Table(list(columns), list(zip(*columns.values(), strict=True)), text_columns)
