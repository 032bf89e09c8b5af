"""Plugins as a stranger would install them, beside the built wheel.

These tests build and install, so they run only with MILKIT_OUTSIDE=1. They make their own
environment, and change no other.
"""

import csv
import os
import subprocess
import sys
import venv

import pytest

import milkit
from milkit import registry

pytestmark = pytest.mark.skipif(
    not os.environ.get("MILKIT_OUTSIDE"), reason="set MILKIT_OUTSIDE=1 to build and install"
)


@pytest.fixture(scope="module")
def run(root, tmp_path_factory):
    """Run a module where the wheel, the example and a scaffold of each kind are installed."""
    folder = tmp_path_factory.mktemp("outside")
    venv.create(folder / "venv", with_pip=True)
    python = folder / "venv" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def module(*arguments, fails=False):
        command = [python, "-m", *arguments]
        result = subprocess.run(
            command, cwd=folder, env=environment, capture_output=True, text=True
        )
        assert (result.returncode != 0) == fails, result.stdout + result.stderr
        return result.stderr if fails else result.stdout

    module("pip", "wheel", "--no-deps", root)
    module("pip", "install", "--no-compile", f"{next(folder.glob('*.whl'))}[testing]", "pytest")
    for kind in registry.HOOKS:
        module("milkit", "plugins", "new", f"my-{kind}", "--kind", kind)
    module("pip", "install", root / "plugins" / "example", *(f"./my-{k}" for k in registry.HOOKS))
    module.folder = folder
    return module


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
    run("pip", "uninstall", "--yes", "milkit-my-kernel")
    message = run("milkit", "predict", "model.h5", "example:musk1", fails=True)
    assert "Install the distribution milkit-my-kernel" in message
    run("pip", "install", "./my-kernel")
