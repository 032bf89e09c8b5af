import json
import runpy

import h5py
import numpy as np
import pytest
from pages import code_in

import milkit


@pytest.fixture(scope="session")
def freezer(root):
    """The names in formats/freeze.py."""
    return runpy.run_path(str(root / "formats" / "freeze.py"))


@pytest.fixture(scope="session")
def content_of(freezer):
    return freezer["content_of"]


@pytest.fixture
def detailed(freezer):
    """A Dataset that has every optional entry."""
    return freezer["datasets"]()["text"]


@pytest.fixture(scope="session")
def frozen_now(freezer, tmp_path_factory):
    """An archive made by the present code, with a small model of every bundled algorithm."""
    folder = tmp_path_factory.mktemp("archive")
    freezer["freeze"](folder)
    return folder


@pytest.fixture
def from_spec(root, tmp_path, monkeypatch):
    """Run a specification's h5py example, and return the file that it wrote."""
    monkeypatch.chdir(tmp_path)

    def write(page):
        code = code_in(root / "formats" / page, "python")
        assert "import milkit" not in code
        exec(code, {})
        (path,) = tmp_path.glob("*.h5")
        return path

    return write


@pytest.fixture
def replace():
    """Replace an array of a file, as `create_dataset` takes it."""

    def rewrite(path, name, values=None, **how):
        with h5py.File(path, "r+") as file:
            file.pop(name, None)
            file.create_dataset(name, data=values, **how)
        return path

    return rewrite


@pytest.fixture
def amend(replace):
    """Change a model's manifest by a function, and load the result."""

    def load(path, change):
        with h5py.File(path) as file:
            manifest = json.loads(file["manifest"][:].tobytes())
        change(manifest)
        replace(path, "manifest", np.frombuffer(json.dumps(manifest).encode(), np.uint8))
        return milkit.load_model(path)

    return load
