"""What ten times the instances, or ten times the bags, costs. One thread; planted data."""

from common import best_time, print_machine, print_table

import milkit

BAGS, BAG_SIZE = 600, 100


def timings(bags, bag_size):
    with milkit.use_memory("16GB"):
        data = milkit.generate("planted", bags=bags, bag_size=bag_size, features=64, relevant=32)
    times = {}
    for name in ("emdd", "regec", "auto"):
        model = milkit.create(name, random_state=0)
        times[f"fit {name}"], _ = best_time(lambda model=model: model.fit(data), repeats=2)
        times[f"predict {name}"], _ = best_time(lambda model=model: model.predict(data), repeats=7)
    return times


if __name__ == "__main__":
    print_machine()
    base, *larger = (timings(BAGS * a, BAG_SIZE * b) for a, b in ((1, 1), (1, 10), (10, 1)))
    print_table(
        "Ten times the data",
        ["", f"{BAGS} bags of {BAG_SIZE}, s", "10x the instances a bag", "10x the bags"],
        ((job, f"{t:.2f}", *(f"{big[job] / t:.1f}x" for big in larger)) for job, t in base.items()),
    )
