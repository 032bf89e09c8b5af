"""The colours, axes and lettering that the plots share."""

from typing import TYPE_CHECKING

from milkit.text import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

BLUE, ORANGE, INK, GREY = "#2b6cb0", "#dd6b20", "#1a202c", "#a0aec0"
COLOURS = (BLUE, ORANGE, "#2f855a", "#805ad5", "#b83280", "#00a3c4", "#b7791f", "#4a5568")


def literal(value: object, width: int = 28) -> str:
    """Return a user's name for something, short, and safe from being read as mathematics."""
    return printable(value, width).replace("$", r"\$")


def label_axes(ax: "Axes", x: str, y: str) -> "Axes":
    """Name the axes, and take away the frame's other two sides."""
    ax.set(xlabel=x, ylabel=y)
    ax.spines[["top", "right"]].set_visible(False)
    return ax
