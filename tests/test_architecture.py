"""Rules of the layout that no other test would notice being broken."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import milkit
import milkit_plugins


def names_used(package):
    """Yield each dotted name that a package imports, or reads from the module `milkit`."""
    for path in Path(package.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            match node:
                case ast.Import():
                    yield from (alias.name for alias in node.names)
                case ast.ImportFrom():
                    yield from (f"{node.module}.{alias.name}" for alias in node.names)
                case ast.Attribute(value=ast.Name(id="milkit")):
                    yield f"milkit.{node.attr}"


def test_the_core_imports_no_plugin():
    assert not [name for name in names_used(milkit) if name.startswith("milkit_plugins")]


def test_bundled_plugins_use_public_names_only():
    public = {f"{m.__name__}.{name}" for m in (milkit, milkit.typing) for name in m.__all__}
    assert {name for name in names_used(milkit_plugins) if name.startswith("milkit.")} <= public


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"scipy", "sklearn"}),
        (["info", "example:musk1"], {"sklearn"}),
        (["validate", "table.csv"], {"sklearn"}),
    ],
)
def test_quick_commands_load_no_slow_library(arguments, unwanted, tmp_path):
    (tmp_path / "table.csv").write_text("x,label\n1,0\n2,1\n5,0\n")
    command = [sys.executable, "-X", "importtime", "-m", "milkit", *arguments]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}
    assert "numpy" in loaded
    assert not loaded & unwanted
