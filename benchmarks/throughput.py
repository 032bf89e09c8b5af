"""How close EM-DD comes to the machine's limit, on 1,000,000 x 166 instances with 64 starts."""

from functools import partial

import numpy as np
from common import best_time, print_machine, print_table

import milkit
from milkit.threads import use_threads
from milkit_plugins.diverse_density.collapse import Collapsed

INSTANCES, FEATURES, STARTS = 1_000_000, 166, 64
EMDD = f"emdd:initializer=spread:count={STARTS},random_state=0"


def planted(bags, bag_size):
    with milkit.use_memory("16GB"):
        return milkit.generate(
            "planted", bags=bags, bag_size=bag_size, features=FEATURES, relevant=40
        )


def product_rate(rows, inner, columns):
    """Return the float32 matrix-product rate, in operations a second."""
    rng = np.random.default_rng(0)
    a, b = (rng.standard_normal(shape, np.float32) for shape in ((rows, inner), (inner, columns)))
    out = a @ b
    return 2 * rows * inner * columns / best_time(lambda: np.matmul(a, b, out=out), repeats=5)[0]


def steps(data):
    """Time one whole E-step, from the user's unscaled data, and one M-step."""
    model = milkit.create(EMDD, rounds=1).fit(data[:8])
    scaled = model.standardized(data).with_labels(data.y)
    points = scaled.instances[
        milkit.Initializer.resolve(model.initializer)(scaled, np.random.default_rng(0))
    ]
    concepts = np.hstack([points, np.ones_like(points)])
    bags = Collapsed.empty(scaled, concepts, model.likelihood, model.unit(scaled))
    e_step, optimizer = milkit.EStep.resolve("argmax"), milkit.Optimizer.resolve(model.optimizer)
    e_time, _ = best_time(lambda: bags.expect(e_step, scaled, concepts), repeats=5)
    m_time, _ = best_time(lambda: bags.maximise(optimizer, concepts, np.arange(STARTS)), repeats=5)
    return e_time, m_time


def throughput(bag_size):
    data = planted(INSTANCES // bag_size, bag_size)
    with use_threads(1):
        rate = 2 * INSTANCES * 2 * FEATURES * STARTS / steps(data)[0]
        alike, square = product_rate(INSTANCES, 2 * FEATURES, STARTS), product_rate(*[2048] * 3)
    fits = [milkit.create(EMDD, n_jobs=n).fit for n in (1, 2)]
    turns = [[best_time(partial(fit, data), repeats=1)[0] for fit in fits] for _ in range(4)]
    one, two = np.min(turns, axis=0)
    shares = (f"{rate / limit:.0%} of {limit / 1e9:.0f}" for limit in (alike, square))
    return (
        f"{bag_size:,}",
        f"{rate / 1e9:.0f}",
        *shares,
        f"{one:.1f}",
        f"{two:.1f}",
        f"{one / two:.2f}x",
    )


if __name__ == "__main__":
    print_machine()
    print_table(
        "The E-step, and two cores",
        [
            "Bag size",
            "E-step, GFLOPS",
            "Of one product of its shape",
            "Of a square product",
            "Fit on 1 core, s",
            "On 2, s",
            "Gain",
        ],
        map(throughput, (1000, 100)),
    )
    with use_threads(1):
        rows = ((size, f"{1e3 * steps(planted(200, size))[1]:.1f}") for size in (10, 100, 1000))
        print_table("The M-step, for 200 bags", ["Bag size", "ms"], rows)
