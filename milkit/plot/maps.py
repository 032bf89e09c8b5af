"""Scores over a plane: that of a bag's coordinates, or that of the only two features."""

import re
import warnings
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.spatial import KDTree

from milkit.data.dataset import Dataset
from milkit.errors import MilkitError, MilkitWarning
from milkit.estimator import Estimator, training_of
from milkit.plot.style import COLOURS, INK, label_axes, literal
from milkit.predictions import Predictions
from milkit.typing import Floats

if TYPE_CHECKING:
    from matplotlib.axes import Axes

HEAT = "magma"
POINTS_DRAWN = 3000
_GRID = 160
_GRID_ROWS_AT_ONCE = 10
_SQUARE = np.array([(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)])


def coordinates(data: Dataset) -> Floats | None:
    """Return the instances' places: a column of pairs or triples, or else columns x and y."""
    numeric = {n.casefold(): v for n, v in data.instance_columns.items() if v.dtype.kind in "fiu"}
    for name in sorted(numeric, key=lambda name: not name.startswith("coord")):
        if numeric[name].shape[1:] in ((2,), (3,)):
            return numeric[name][:, :2].astype(np.float64)
    for name, x in numeric.items():
        y = numeric.get(name[:-1] + "y")
        if re.fullmatch(r"(.*[_ .])?x", name) and y is not None and x.ndim == y.ndim == 1:
            return np.column_stack([x, y]).astype(np.float64)
    return None


def heat_map(
    ax: "Axes", places: Floats | None, scores: Floats, span: tuple[float, float] | None = None
) -> "Axes":
    """Draw a tile for each instance, with y running down as it does in an image."""
    from matplotlib.collections import PolyCollection

    if places is None:
        raise MilkitError(
            "A heat map needs coordinates: an instance column of pairs, or columns x and y."
        )
    order = np.argsort(scores, kind="stable")  # where tiles overlap, the higher score shows
    order = order[np.isfinite(places[order]).all(axis=1)]
    corners = places[order, None] + _spacing(places[order]) * _SQUARE
    tiles = PolyCollection(
        list(corners), array=scores[order], cmap=HEAT, lw=0, antialiased=False, rasterized=True
    )
    tiles.set_clim(*(span or (scores.min(), scores.max())))
    ax.add_collection(tiles)
    _rings(ax, places[[scores.argmax()]], s=130, edgecolors="#00d5ff", lw=1.8)
    ax.set_aspect("equal")
    ax.yaxis.set_inverted(True)
    ax.set_axis_off()
    return ax


def _spacing(places: Floats) -> float:
    """Return the usual gap between neighbours, which on a grid is the side of a patch."""
    distinct = np.unique(places, axis=0)
    if len(distinct) < 2:
        return 1.0
    gaps = KDTree(distinct).query(distinct, k=[2], p=np.inf)[0]
    return float(max(np.median(gaps), np.ptp(distinct, axis=0).max() / 400))


def surface(ax: "Axes", predictions: Predictions) -> "Axes":
    """Shade each point by the prediction for a bag that holds that one instance."""
    model, data, coding = predictions.model, predictions.data, predictions.coding
    if data.n_features != 2:
        raise MilkitError(f"A decision surface needs 2 features, not {data.n_features}.")
    rng, size = np.random.default_rng(0), min(POINTS_DRAWN, data.n_instances)
    rows = np.sort(rng.choice(data.n_instances, size, replace=False))
    points, known = data.instances[rows], data.labels
    labels = (predictions.labels if known is None else coding.respell(known))[data.bags_of(rows)]
    kept = [f.kept_instances for f in model.findings() if f.kept_instances is not None]
    x, y = (_ticks(values) for values in np.concatenate([points, *kept]).T)
    scores = _grid_scores(model, x, y)
    if coding.classes is None:
        span = {"vmin": min(labels.min(), scores.min()), "vmax": max(labels.max(), scores.max())}
        ax.figure.colorbar(ax.contourf(x, y, scores, 14, **span), ax=ax, label="Label")
        _dots(ax, points, size, c=labels, edgecolors="white", linewidths=0.3, **span)
    else:
        word = "predicted" if known is None else "class"
        for index, label in enumerate(coding.classes):
            colour = COLOURS[index % len(COLOURS)]
            _shade(ax, x, y, _lead(scores, index, coding.positive), colour)
            name = f"{word} {literal(label, 16)}" if len(coding.classes) <= len(COLOURS) else ""
            _dots(ax, points[labels == label], size, color=colour, alpha=0.75, lw=0, label=name)
    if kept:
        rings = np.unique(np.concatenate(kept), axis=0)
        _rings(ax, rings, s=70, edgecolors=INK, lw=1.3, label=f"{len(rings):,} rows kept")
    if ax.get_legend_handles_labels()[0]:
        tight: dict[str, Any] = {"frameon": False, "handletextpad": 0, "columnspacing": 0.8}
        ax.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=3, **tight)
    ax.set(xlim=(x[0], x[-1]), ylim=(y[0], y[-1]))
    training = training_of(model)
    return label_axes(ax, literal(training.name_of(0)), literal(training.name_of(1)))


def _dots(ax: "Axes", points: Floats, crowd: int, **style: Any) -> None:
    ax.scatter(points[:, 0], points[:, 1], 14 if crowd < 800 else 7, rasterized=True, **style)


def _rings(ax: "Axes", points: Floats, **style: Any) -> None:
    ax.scatter(points[:, 0], points[:, 1], facecolors="none", **style)


def _ticks(values: Floats) -> Floats:
    known = values[np.isfinite(values)].astype(np.float64)
    low, high = (known.min(), known.max()) if len(known) else (0, 0)
    border = 0.05 * (high - low) or 1
    return np.linspace(low - border, high + border, _GRID)


def _grid_scores(model: Estimator, x: Floats, y: Floats) -> Floats:
    """Return scores with the axes (y, x) and, for more than two classes, a third."""
    points = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, _GRID_ROWS_AT_ONCE * len(x), 2)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", MilkitWarning)  # a strip may well have one score throughout
        scores = np.concatenate([model.bag_scores(Dataset(strip)) for strip in points])
    return scores.reshape(len(y), len(x), *scores.shape[1:])


def _lead(scores: Floats, index: int, positive: int | None) -> Floats:
    """Return a field that is above 0 just where one class is predicted."""
    if positive is None:
        lead = scores[..., index] - np.delete(scores, index, axis=-1).max(axis=-1)
        wins = scores.argmax(axis=-1) == index
    else:
        lead, wins = (scores, scores > 0) if index == positive else (-scores, scores <= 0)
    return np.asarray(lead + np.where(wins, 1e-12, -1e-12))  # ties fall as they do in `predict`


def _shade(ax: "Axes", x: Floats, y: Floats, lead: Floats, colour: str) -> None:
    if lead.max() > 0:
        ax.contourf(x, y, lead, [0, lead.max()], colors=[colour], alpha=0.14)
    if lead.min() < 0 < lead.max():
        ax.contour(x, y, lead, [0], colors=[INK], linewidths=0.7)
