"""Writes a new plugin project, round the example in its hook's docstring."""

import inspect
import keyword
import re
from importlib.metadata import version
from pathlib import Path

from milkit import hookspecs, registry
from milkit.errors import MilkitError

_PYPROJECT = """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "{distribution}"
version = "0.1.0"
description = "The {kind} {name}, a plugin for milkit"
requires-python = ">=3.11"
dependencies = ["milkit>={release},<{next_major}"]

[project.optional-dependencies]
test = ["hypothesis", "pytest"]

[project.entry-points."milkit.v1"]
{package} = "{package}"

[tool.pytest.ini_options]
pythonpath = ["."]
"""
_TEST = """\
import milkit.testing

from {package} import {cls}


def test_it_keeps_its_contract():
    milkit.testing.check({cls}())
"""
_README = """\
# {distribution}

The {kind} `{name}`, a plugin for milkit. Its code is in `{package}/__init__.py`.

In an environment that has milkit:

```sh
pip install -e ".[test]"
pytest
milkit plugins show {name}
```
"""


def write_project(folder: Path, kind: str) -> list[Path]:
    """Write an installable project whose plugin is named after its folder. Return the files."""
    name = folder.name
    package = "milkit_" + name.lower().replace("-", "_").removeprefix("milkit_")
    _check_name(name, package, kind)
    code, cls = _renamed_example(kind, name)
    major, minor = version("milkit").split(".")[:2]
    words = {
        "name": name,
        "kind": kind,
        "cls": cls,
        "package": package,
        "distribution": package.replace("_", "-"),
        "release": f"{major}.{minor}",
        "next_major": int(major) + 1,
    }
    files = {
        folder / "pyproject.toml": _PYPROJECT.format_map(words),
        folder / "README.md": _README.format_map(words),
        folder / package / "__init__.py": f'"""The {kind} {name}, for milkit."""\n\n{code}',
        folder / "tests" / f"test_{package}.py": _TEST.format_map(words),
    }
    try:
        if folder.exists() and (folder.is_file() or any(folder.iterdir())):
            raise MilkitError(f"{folder} already exists. Choose another name, or remove it.")
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise MilkitError(f"Cannot write {folder}: {error.strerror}.") from error
    return list(files)


def _check_name(name: str, package: str, kind: str) -> None:
    if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name, re.IGNORECASE | re.ASCII):
        raise MilkitError(
            f"{name!r} cannot name a plugin. Use letters, digits and hyphens, as in my-step."
        )
    bundled = [e.name for e in registry.entries(kind) if e.distribution == registry.BUNDLED]
    if name in bundled or package == "milkit_plugins":
        raise MilkitError(f"milkit itself uses the name {name!r}. Choose another.")


def _renamed_example(kind: str, name: str) -> tuple[str, str]:
    """Return the hook's example under a new name, and what its class is then called."""
    docstring = inspect.getdoc(getattr(hookspecs, registry.HOOKS[kind])) or ""
    code = docstring.partition("```python\n")[2].partition("```")[0]
    old = re.findall(r"return \[(\w+)\]", code)[-1]
    cls = re.sub(r"[-_]", "", name.title())
    if keyword.iskeyword(cls) or (cls != old and re.search(rf"\b{cls}\b", code)):
        cls += "Plugin"
    code = re.sub(rf"\b{old}\b", cls, code)
    return re.sub(r'name = ".*"', f'name = "{name}"', code, count=1), cls
