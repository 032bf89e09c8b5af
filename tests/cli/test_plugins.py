import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import milkit
import milkit.testing
from milkit import registry


def test_list_gives_each_class_with_its_provider(cli, plugin_file):
    path = plugin_file("PerBagEStep", "def weigh(self, scores): ...")
    listing = cli("--plugin", path, "plugins").stdout
    assert re.search(r"^algorithm +emdd +milkit +EM-DD", listing, re.MULTILINE)
    assert re.search(r"^e-step +mine +mine\.py$", listing, re.MULTILINE)


def test_show_gives_the_docstring_parameters_slots_and_provider(cli):
    shown = cli("plugins", "show", "emdd").stdout
    assert shown.startswith(f"emdd: algorithm from milkit {milkit.__version__}\n\nEM-DD")
    assert re.search(r"\nrounds +\d+ +a whole number, at least 1\n", shown)
    assert re.search(r"\nSLOT.*\ne_step +argmax +e-step: argmax, softmax", shown, re.DOTALL)


def test_output_is_utf8_whatever_the_code_page(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    shown = subprocess.check_output([sys.executable, "-m", "milkit", "plugins", "show", "emdd"])
    assert "Σ" in shown.decode()


def test_an_unknown_name_gets_the_nearest(cli):
    assert "Did you mean 'softmax'" in cli("plugins", "show", "sofmax", fails=True).stderr


def test_check_takes_settings_and_leaves_nothing_behind(cli, tmp_path):
    assert "FAILED" not in cli("plugins", "check", "milkit:random:count=1").stdout
    assert "at least 1" in cli("plugins", "check", "top-k:k=0", fails=True).stdout
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("kind", registry.HOOKS)
def test_new_writes_a_conforming_plugin_of_each_kind(cli, forget_plugins, kind):
    cli("plugins", "new", "my-idea", "--kind", kind)
    project = tomllib.loads(Path("my-idea/pyproject.toml").read_text())["project"]
    (module,) = project["entry-points"]["milkit.v1"].values()
    milkit.load_plugin(f"my-idea/{module}/__init__.py")
    cls = registry.find(kind, "my-idea").cls
    assert (project["name"], cls.__name__) == ("milkit-my-idea", "MyIdea")
    milkit.testing.check(cls, examples=3)


@pytest.mark.parametrize(
    ("name", "message"),
    [("a b", "cannot name"), ("2nd", "cannot name"), ("argmax", "itself uses"), ("old", "exists")],
)
def test_new_refuses_a_bad_name_and_overwrites_nothing(cli, tmp_path, name, message):
    Path("old").mkdir()
    Path("old/README.md").write_text("mine")
    assert message in cli("plugins", "new", name, "--kind", "e-step", fails=True).stderr
    assert [path.read_text() for path in tmp_path.glob("*/*")] == ["mine"]


@pytest.mark.parametrize("name", ["floats", "true"])
def test_new_copes_with_a_name_that_python_already_uses(cli, forget_plugins, name):
    cli("plugins", "new", name, "--kind", "kernel")
    milkit.load_plugin(f"{name}/milkit_{name}/__init__.py")
    assert registry.find("kernel", name).cls.__name__ == f"{name.title()}Plugin"


def test_a_plugin_file_reaches_worker_processes(cli, plugin_file):
    body = """
    def weigh(self, scores):
        import os
        open(f"{os.getpid()}.pid", "w").close()
        return np.ones_like(scores) / len(scores)
    """
    milkit.generate("planted")[:20].save("data.h5")
    command = ["--plugin", plugin_file("PerBagEStep", body), "evaluate", "data.h5", "--json"]
    command += "--algo emdd --e-step mine --initializer random --folds 2 --jobs".split()
    program = [sys.executable, "-m", "milkit", *command, "2"]
    with subprocess.Popen(program, stdout=subprocess.PIPE) as parent:
        in_workers = json.load(parent.stdout)
    pids = {int(path.stem) for path in Path().glob("*.pid")}
    assert pids
    assert parent.pid not in pids
    assert in_workers["metrics"] == json.loads(cli(*command, 1).stdout)["metrics"]
