"""A deliberately wrong plugin of each kind fails `check`, with a message that says why."""

from dataclasses import dataclass

import numpy as np
import pytest

import milkit
import milkit.testing
from milkit.testing.suite import verdicts

INITIALIZER, SELECTOR = (
    "def __call__(self, data, rng): ",
    "def __call__(self, learner, data, first): ",
)
WEIGH, OPTIMIZER = "def weigh(self, s): ", "def __call__(self, objective, starts): "
KERNEL = "def __call__(self, a, b): "
WRONG = {
    "asymmetric": ("Kernel", KERNEL + "return a @ b.T + a[:, :1]", "It is not symmetric"),
    "indefinite": ("Kernel", KERNEL + "return -a @ b.T", "`definite = False`"),
    "transposed": ("Kernel", KERNEL + "return b @ a.T", "Expected shape (2, 1) from the kernel"),
    "batch-wide": ("Kernel", KERNEL + "return a @ b.T / len(a)", "computed alone and with"),
    "forgetful": (
        "Kernel",
        f"gain = 1\n{KERNEL}return self.gain * a @ b.T\n"
        "def fit(self, data, rng): fitted = Mine(); fitted.gain = 2; return fitted",
        "end in an underscore are saved",
    ),
    "self-fitting": (
        "Kernel",
        f"{KERNEL}return a @ b.T\ndef fit(self, data, rng): self.n_ = len(data); return self",
        "['n_'] on the kernel itself",
    ),
    "first instance": (
        "BagKernel",
        KERNEL + "return a.instances[a.bag_offsets[:-1]] @ b.instances[b.bag_offsets[:-1]].T",
        "Bags reversed",
    ),
    "unnormalised": ("PerBagEStep", WEIGH + "return np.ones_like(s)", "sum to [2], not 1"),
    "underflowing": ("PerBagEStep", WEIGH + "return np.exp(s) / np.exp(s).sum()", "must be finite"),
    "crashing": ("PerBagEStep", WEIGH + "return s[5]", "IndexError"),
    "uphill": ("Optimizer", OPTIMIZER + "return starts + objective(starts)[1]", "went uphill"),
    "idle": ("Optimizer", OPTIMIZER + "return starts", "from [3.125, 3.125] to [3.125, 3.125]"),
    "global rng": ("Initializer", INITIALIZER + "return np.random.permutation(2)", "global gen"),
    "fresh rng": (
        "Initializer",
        INITIALIZER + "return np.random.default_rng().permutation(2)",
        "ignored the rng",
    ),
    "fixed rng": (
        "Initializer",
        INITIALIZER + "return np.random.default_rng(0).permutation(2)",
        "ignored the rng",
    ),
    "destructive": ("Initializer", INITIALIZER + "data.instances += 1; return [0]", "after and"),
    "inventive": ("Selector", SELECTOR + "return [len(data)]", "row numbers from 0 to 1"),
    "repetitive": ("Selector", SELECTOR + "return [0, 0]", "A bag is repeated"),
    "fragile": (
        "Reader",
        "suffixes = ('.x',)\ndef __call__(self, path, options): return path.read_bytes()[0]",
        "IndexError",
    ),
}


def first_fault(component, examples=None):
    return next(fault for _, fault in verdicts(component, examples) if fault)


@pytest.mark.parametrize(("base", "body", "message"), WRONG.values(), ids=WRONG)
def test_a_wrong_component_fails_with_a_useful_message(plugin_file, base, body, message):
    milkit.load_plugin(plugin_file(base, body))
    assert message in first_fault(getattr(milkit, base).resolve("mine"), examples=15)


def test_check_raises_with_the_law_and_the_example():
    with pytest.raises(AssertionError, match=r"(?s)'faulty'.*FAILED  It scores.*two classes, seed"):
        milkit.testing.check(Faulty(fault="inverted"), examples=1)


def test_the_example_is_the_smallest_and_a_crash_is_traced_to_its_line(cli, plugin_file):
    path = plugin_file(
        "PerBagEStep", WEIGH + "return np.ones_like(s) / len(s) if len(s) < 3 else 1 / 0"
    )
    account = cli("--plugin", path, "plugins", "check", "mine", fails=True).stdout
    assert "(mine.py, line 7)" in account
    assert account.endswith("Smallest example:\n          scores_by_bag = [[[0], [0], [0]]]\n")


@dataclass
class Line(milkit.Predictor):
    slope: float
    fault: str

    def scores(self, data):
        sums = data.instances.sum(axis=1, dtype=float)
        scores = self.slope * np.maximum.reduceat(sums, data.bag_offsets[:-1])
        faulty = {
            "inverted": -scores,
            "centred on the batch": scores - scores.mean(),
            "first instance": sums[data.bag_offsets[:-1]],
            "unsaved state": scores + getattr(self, "bias", 0),
        }
        return faulty.get(self.fault, scores)


@dataclass
class Faulty(milkit.Estimator):
    name = "faulty"
    predictor = Line
    tasks = ("classification",)
    fault: str = ""

    def learn(self, data, rng):
        line = Line(
            1 + (np.random.default_rng() if self.fault == "unseeded" else rng).random(), self.fault
        )
        line.bias = 1
        if self.fault == "needs five bags":
            data[4]
        return line


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("inverted", "A higher score must mean a positive bag"),
        ("centred on the batch", "Some bags alone"),
        ("first instance", "With instances reversed"),
        ("unseeded", "One seed gave two models"),
        ("unsaved state", "Reloaded, and as fitted"),
        ("needs five bags", "IndexError"),
    ],
)
def test_a_wrong_algorithm_fails_with_a_useful_message(fault, message):
    assert message in first_fault(Faulty(fault=fault), examples=1)


def test_an_honest_plugin_passes_without_being_registered():
    class Seeded(milkit.Initializer):
        name = "seeded"

        def __call__(self, data, rng):
            return np.random.default_rng(rng.integers(2**32)).permutation(data.n_instances)

    milkit.testing.check(Seeded, examples=5)
    milkit.testing.check(Faulty(), examples=1)
    with pytest.raises(milkit.MilkitError, match="Unknown algorithm"):
        milkit.create("faulty")
