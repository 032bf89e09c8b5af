"""Fixtures for every test, and the seeded, quick hypothesis profile."""

import os
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import HealthCheck, settings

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
