"""Which plots an explanation calls for, each drawn as an SVG picture."""

import io
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure

from milkit.cli.explain.sections import FEATURES_SHOWN, Section
from milkit.estimator import Training
from milkit.plot import findings, maps, quality
from milkit.predictions import Predictions
from milkit.predictor import Findings
from milkit.text import printable

_HEAT_MAPS_SHOWN = 24
_CLIPPED = 1  # per cent of the scores, so that a few far-off instances do not use up the colours
_STYLE = {
    "svg.fonttype": "none",  # the browser sets the text, so it has every script's letters
    "svg.hashsalt": "milkit",
    "font.size": 9,
    "axes.edgecolor": "#a0aec0",
    "axes.labelcolor": "#4a5568",
    "xtick.color": "#4a5568",
    "ytick.color": "#4a5568",
}


class Picture(NamedTuple):
    """A plot with its heading and caption."""

    title: str
    caption: str
    svg: bytes


def of_findings(found: Findings, training: Training) -> Iterator[Picture]:
    """Yield a picture of each finding that has one."""
    if found.importance is not None:
        draw = partial(findings.importance, found=found, training=training, top=FEATURES_SHOWN)
        yield Picture("Feature importance", "Each feature's share in the model.", _svg(draw))
    if found.history is not None:
        caption = "One line for each start; lower is better."
        yield Picture("The search", caption, _svg(partial(findings.history, found=found)))
    if found.growth is not None:
        caption = "Accuracy on the training data, as the subset grew."
        yield Picture("Subset size", caption, _svg(partial(findings.growth, found=found)))


def of_predictions(predictions: Predictions) -> Iterator[Picture]:
    """Yield the pictures that the data's labels and features allow."""
    data, plots = predictions.data, []
    if data.labels is not None and predictions.coding.classes is None:
        plots.append(("Predicted against actual", "One point for each bag.", quality.predicted))
    elif data.labels is not None:
        if len(set(data.labels.tolist())) > 1:
            plots.append(("ROC", "The errors that each threshold would give.", quality.roc))
        plots.append(("Confusion", "Bags, shaded by their share of the row.", quality.confusion))
    if data.n_features == 2:
        caption = "Shaded by the prediction for a single instance there."
        if data.n_instances > maps.POINTS_DRAWN:
            caption += f" {maps.POINTS_DRAWN:,} of {data.n_instances:,} instances are drawn."
        plots.append(("Decision surface", caption, maps.surface))
    for title, caption, plot in plots:
        yield Picture(title, caption, _svg(partial(plot, predictions=predictions)))


def heat_maps(
    predictions: Predictions, top: int | None
) -> tuple[Section, bytes, list[Picture]] | None:
    """Return a heading, a colour scale, and maps of bags spread evenly through the ranking."""
    data = predictions.data
    if data.is_table or maps.coordinates(data[:1]) is None:
        return None
    count = min(top or _HEAT_MAPS_SHOWN, len(data))
    ranking = np.argsort(-predictions.bag_scores, kind="stable")
    shown = predictions[ranking[np.linspace(0, len(data) - 1, count).round().astype(int)]]
    places, scores = np.asarray(maps.coordinates(shown.data)), shown.instance_scores
    span = float(np.percentile(scores, _CLIPPED)), float(scores.max())
    pictures = []
    for bag, name in enumerate(shown.data.bag_ids):
        rows = slice(*shown.data.bag_offsets[bag : bag + 2])
        draw = partial(maps.heat_map, places=places[rows], scores=scores[rows], span=span)
        pictures.append(Picture(printable(name), _verdict(shown, bag), _svg(draw, (2.3, 2.3))))
    notes = ["Each tile is an instance, and the ring marks the key instance."]
    if count < len(data):
        notes.append(
            f"{count:,} of {len(data):,} bags are shown, spread from the highest score to the "
            f"lowest; --top {len(data)} shows all."
        )
    return (
        Section("Heat maps", notes),
        _svg(partial(_colour_scale, span=span), (4.2, 0.62)),
        pictures,
    )


def _verdict(shown: Predictions, bag: int) -> str:
    labels = {"predicted": shown.labels, "actual": shown.data.labels}
    style = ".4g" if shown.coding.classes is None else ""
    return ", ".join(f"{k} {v[bag]:{style}}" for k, v in labels.items() if v is not None)


def _colour_scale(ax: Axes, span: tuple[float, float]) -> None:
    colours = ScalarMappable(Normalize(*span), maps.HEAT)
    ax.figure.colorbar(
        colours, cax=ax, orientation="horizontal", extend="min", label="Instance score"
    )


def _svg(draw: Callable[[Axes], object], size: tuple[float, float] = (4.6, 3.8)) -> bytes:
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        figure, svg = Figure(size, layout="constrained"), io.BytesIO()
        draw(figure.add_subplot())
        figure.savefig(svg, format="svg", dpi=170, metadata={"Date": None, "Creator": None})
    return svg.getvalue()
