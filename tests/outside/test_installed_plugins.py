"""Plugins as a stranger would install them, beside the built wheel."""

import csv
import os

import pytest

import milkit
from milkit import registry


@pytest.fixture(scope="module")
def run(root, new_environment):
    """Run a module where the wheel, the example and a scaffold of each kind are installed."""
    run = new_environment("[testing]")
    for kind in registry.HOOKS:
        run("milkit", "plugins", "new", f"my-{kind}", "--kind", kind)
    scaffolds = [f"./my-{kind}" for kind in registry.HOOKS]
    run.pip("install", "pytest", root / "plugins" / "example", *scaffolds)
    return run


def fit_and_predict(run, data, *options):
    """Return the predictions of a model that was saved, and reloaded by another process."""
    run("milkit", "fit", data, *options, "-o", "model.h5")
    rows = list(csv.DictReader(run("milkit", "predict", "model.h5", data).splitlines()))
    return [row["prediction"] for row in rows]


def test_the_tests_of_the_example_and_of_each_scaffold_pass(run, root):
    tests = [root / "plugins" / "example" / "tests", *(f"my-{kind}" for kind in registry.HOOKS)]
    # Without the checkout's settings, only what is installed can be imported.
    options = ["-c", os.devnull, "--rootdir", ".", "--import-mode=importlib"]
    assert "15 passed" in run("pytest", *options, *tests)


@pytest.mark.parametrize(
    "options",
    [
        "--algo key-logistic",
        "--algo emdd --initializer farthest --e-step sparsemax --optimizer rprop",
        "--algo iregec --kernel set:base=cauchy --selector condense",
        "--algo my-algorithm",
        "--algo key-logistic --initializer my-initializer --e-step my-e-step "
        "--optimizer my-optimizer --kernel my-kernel --selector my-selector",
    ],
)
def test_they_fit_save_reload_and_predict(run, options):
    predictions = fit_and_predict(run, "example:musk1", *options.split())
    labels = map(str, milkit.read("example:musk1").labels)
    assert sum(map(str.__eq__, predictions, labels)) >= 61  # of 92: 3 deviations above chance


def test_the_scaffolded_reader_is_consulted(run):
    lines = [f'{{"id": "b{n}", "label": {n // 2}, "instances": [[{n}]]}}\n' for n in range(4)]
    (run.folder / "bags.jsonl").write_text("".join(lines))
    assert fit_and_predict(run, "bags.jsonl", "--algo", "my-algorithm") == list("0011")


def test_a_model_whose_plugin_is_uninstalled_names_the_distribution(run):
    fit_and_predict(run, "example:musk1", "--algo", "lssvm", "--kernel", "set:base=my-kernel")
    run.pip("uninstall", "milkit-my-kernel")
    message = run("milkit", "predict", "model.h5", "example:musk1", fails=True)
    assert "Install the distribution milkit-my-kernel" in message
    run.pip("install", "./my-kernel")
