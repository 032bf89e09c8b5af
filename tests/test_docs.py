"""The manual's examples run, its excerpts are true, and its site stands alone."""

import os
import re
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path
from types import ModuleType

import pytest
from pages import code_blocks

import milkit
from milkit import registry

ROOT = Path(__file__).resolve().parents[1]
WALKTHROUGHS = sorted(ROOT.glob("docs/walkthroughs/*.md"))


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", ROOT / "docs/index.md", *WALKTHROUGHS], ids=lambda page: page.name
)
def test_the_examples_run_in_order_in_an_empty_folder(page, cli, monkeypatch, forget_plugins):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # starting workers takes longer than the folds
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
    monkeypatch.setitem(sys.modules, "page", session := ModuleType("page"))
    ran = 0
    for language, title, code in code_blocks(page):
        if title:
            Path(title).write_text(code, encoding="utf-8")
        elif language == "python":
            exec(compile(code, f"a block of {page.name}", "exec"), vars(session))
            ran += 1
        elif language == "console":
            for command in re.findall(r"^\$ (.*)", code.replace("\\\n", ""), re.MULTILINE):
                if command.startswith("milkit "):
                    cli(*shlex.split(command)[1:])
                else:
                    subprocess.run(["bash", "-o", "pipefail", "-c", command], check=True)
                forget_plugins()  # as a new process would
                ran += 1
    assert ran, f"{page.name} has no example that runs"


def test_the_tutorial_quotes_the_example_plugin_as_it_is():
    excerpts = [(title, code) for _, title, code in code_blocks(ROOT / "docs/plugins.md") if title]
    assert len(excerpts) > 5
    for title, code in excerpts:
        source = (ROOT / title).read_text(encoding="utf-8")
        assert " ".join(code.split()) in " ".join(source.split()), title


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    pytest.importorskip("mkdocs")
    folder = tmp_path_factory.mktemp("site")
    command = ["mkdocs", "build", "--strict", "-f", ROOT / "mkdocs.yml", "-d", folder]
    result = subprocess.run([sys.executable, "-m", *command], capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return folder


def test_the_site_fetches_nothing_from_other_hosts(site):
    fetch = r"""(?:\bsrc=|<link[^>]*\bhref=|url\(|@import )["']?(?:https?:)?//[^"')]*"""
    for path in [*site.rglob("*.html"), *site.rglob("*.css")]:
        assert not re.findall(fetch, path.read_text(encoding="utf-8")), path


def test_the_site_documents_every_public_name_and_bundled_class(site):
    anchors = set(re.findall(r'id="([\w.]+)"', (site / "reference/api.html").read_text("utf-8")))
    assert set(milkit.__all__) <= {anchor.rpartition(".")[2] for anchor in anchors}
    bundled = {
        entry.cls.__name__
        for kind in registry.HOOKS
        for entry in registry.entries(kind)
        if entry.distribution == registry.BUNDLED
    }
    assert bundled <= {a.rpartition(".")[2] for a in anchors if a.startswith("milkit_plugins.")}
