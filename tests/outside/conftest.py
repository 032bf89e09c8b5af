"""These tests build and install, so they run only with MILKIT_OUTSIDE=1, as in `tox -e outside`.

They make their own environments, and change no other.
"""

import os
import subprocess
import sys

import pytest


class Environment:
    """A fresh virtual environment in an empty folder. Calling it runs a module there."""

    def __init__(self, folder):
        self.folder = folder
        self._run(sys.executable, "-m", "uv", "venv", "--python", sys.executable, "venv")
        self.python = folder / "venv" / ("Scripts" if sys.platform == "win32" else "bin") / "python"

    def __call__(self, *arguments, fails=False):
        return self._run(self.python, "-m", *arguments, fails=fails)

    def pip(self, *arguments):
        self._run(sys.executable, "-m", "uv", "pip", *arguments, "--python", self.python)

    def _run(self, *command, fails=False):
        unwanted = ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE")
        variables = {name: value for name, value in os.environ.items() if name not in unwanted}
        result = subprocess.run(
            command, cwd=self.folder, env=variables, capture_output=True, text=True
        )
        assert (result.returncode != 0) == fails, result.stdout + result.stderr
        return result.stderr if fails else result.stdout


@pytest.fixture(scope="session")
def new_environment(root, tmp_path_factory):
    """Make an environment in which the built wheel is installed, with some extras or none."""
    if not os.environ.get("MILKIT_OUTSIDE"):
        pytest.skip("set MILKIT_OUTSIDE=1 to build and install")
    built = tmp_path_factory.mktemp("wheel")
    subprocess.run([sys.executable, "-m", "uv", "build", "--wheel", root, "-o", built], check=True)

    def make(extras=""):
        environment = Environment(tmp_path_factory.mktemp("outside"))
        environment.pip("install", f"{next(built.glob('*.whl'))}{extras}")
        return environment

    return make
