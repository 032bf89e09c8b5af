"""Fixtures for every test, and the seeded, quick hypothesis profile."""

import os
import sys
import textwrap
from functools import cache
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

import milkit
from milkit import registry
from milkit.cli import main

settings.register_profile(
    "milkit",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.load_profile("milkit")


@pytest.fixture(scope="session")
def root():
    """The top of the checkout."""
    return Path(__file__).resolve().parents[1]


@pytest.fixture(scope="session")
def public_data(root):
    """The folder of public data sets. Tests that need it skip where it is absent."""
    folder = Path(os.environ.get("MILKIT_DATA", root.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the public data sets are not here")
    return folder


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Run `milkit` in an empty folder. It must succeed or, with `fails`, say one clear thing."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, fails=False):
        result = CliRunner().invoke(main, [str(a) for a in arguments], catch_exceptions=False)
        assert (result.exit_code != 0) == fails, result.output
        return result

    return run


@pytest.fixture
def forget_plugins(monkeypatch):
    """Give the test a registry of its own, which calling this empties of plugin files again."""
    loaded = {name: sys.modules[name] for name in sys.modules if "milkit_plugin_file_" in name}

    def forget():
        monkeypatch.setattr(registry, "_plugins", cache(registry._plugins.__wrapped__))
        for name in [name for name in sys.modules if "milkit_plugin_file_" in name]:
            del sys.modules[name]

    forget()
    yield forget
    forget()
    sys.modules.update(loaded)


@pytest.fixture
def plugin_file(tmp_path, forget_plugins):
    """Write a plugin file from the body of a class, which is called "mine"."""

    def write(base, body, *, file="mine.py", name="mine"):
        hook = registry.HOOKS[getattr(milkit, base).kind]
        path = tmp_path / file
        path.write_text(
            "from dataclasses import dataclass\nimport numpy as np\nimport milkit\n"
            f"@dataclass\nclass Mine(milkit.{base}):\n    name = {name!r}\n"
            + textwrap.indent(textwrap.dedent(body), "    ")
            + f"\n@milkit.hookimpl\ndef {hook}():\n    return [Mine]\n"
        )
        return path

    return write
