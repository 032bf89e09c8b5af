"""Draw docs/picture.png, the README's picture, from generated data with `milkit.plot`."""

from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from PIL import Image

import milkit
from milkit import plot

TARGET = Path(__file__).resolve().parents[1] / "docs" / "picture.png"


def slides(count, seed):
    """Make slides of patches. In every other one, a lesion shifts 4 of the 16 features."""
    rng = np.random.default_rng(seed)
    grid = np.stack(np.meshgrid(np.arange(-20, 21), np.arange(-20, 21)), axis=-1).reshape(-1, 2)
    angle, radius = np.arctan2(*grid.T), np.hypot(*grid.T)
    bags = []
    for index in range(count):
        edge = 16 + sum(1.3 * np.sin(k * angle + rng.uniform(0, 7)) for k in (2, 3, 5))
        places = grid[radius < edge]
        patches = rng.standard_normal((len(places), 16))
        if index % 2:
            lesion = np.exp(-((np.hypot(*(places - rng.uniform(-7, 7, 2)).T) / 5.5) ** 2))[:, None]
            patches[:, :4] = (1 - 0.8 * lesion) * 0.6 * patches[:, :4] + 4 * lesion
        else:
            patches[:, :4] *= 0.6
        bags.append(milkit.Bag(patches, str(index), index % 2, instance_columns={"coords": places}))
    return milkit.Dataset.from_bags(bags)


def main():
    plt.rcParams.update(
        {"font.size": 9, "axes.titlesize": 10, "axes.titleweight": "bold", "axes.titley": 1.1}
    )
    figure, (left, middle, right) = plt.subplots(1, 3, figsize=(10.5, 3.5), layout="constrained")

    planted = milkit.create("emdd", random_state=0).fit(milkit.generate("planted"))
    plot.importance(planted, left, top=10).set_title("EM-DD finds the 5 planted features")

    model = milkit.create("emdd", random_state=0).fit(slides(40, seed=0))
    plot.heat_map(model, slides(2, seed=1)[1], middle)
    middle.set_title("Key patches of a generated slide")

    board = milkit.generate("chessboard", squares=3, rows=700)
    plot.surface(milkit.create("iregec", random_state=0).fit(board), board, right)
    right.set_title("I-ReGEC keeps a few rows")

    figure.savefig(TARGET, dpi=130)
    Image.open(TARGET).convert("RGB").quantize(256, Image.Quantize.FASTOCTREE).save(
        TARGET, optimize=True
    )
    print(f"Wrote {TARGET.name}, {TARGET.stat().st_size // 1000} KB")


if __name__ == "__main__":
    main()
