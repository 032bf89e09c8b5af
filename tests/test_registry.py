import importlib
import sys
import warnings

import pytest

import milkit
from milkit import registry

KERNEL = "def __call__(self, a, b): return a @ b.T"


@pytest.fixture
def install(tmp_path, monkeypatch, plugin_file):
    """Put a distribution on the path, as pip would. Its module is a kernel, changed by `edit`."""
    monkeypatch.syspath_prepend(tmp_path)
    modules = []

    def run(distribution, name="mine", edit=("", "")):
        modules.append(module := distribution.replace("-", "_"))
        path = plugin_file("Kernel", KERNEL, file=f"{module}.py", name=name)
        path.write_text(path.read_text().replace(*edit))
        (info := tmp_path / f"{module}-2.5.dist-info").mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {distribution}\nVersion: 2.5")
        (info / "entry_points.txt").write_text(f"[milkit.v1]\nplugin = {module}\n")
        importlib.invalidate_caches()

    yield run
    for module in modules:
        sys.modules.pop(module, None)


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (("import numpy", "import nowhere"), r"failed to load.*nowhere.*bad_one\.py, line 2"),
        (("import numpy as np", "raise SystemExit(3)"), "failed to load: SystemExit"),
        (("import numpy", "import import"), "SyntaxError"),
        (("milkit_kernels", "milkit_kernel"), "Did you mean 'milkit_kernels'"),
        (("@milkit.hookimpl", ""), "ignored until it has @milkit.hookimpl"),
        (("@milkit.hookimpl\ndef milkit_", "def "), "has no hook"),
        (("milkit_kernels()", "milkit_kernels(extra)"), "failed to load.*extra"),
        (("[Mine]", "Mine"), "did not return a list of classes"),
        (("[Mine]", "None"), "did not return a list of classes"),
        (("[Mine]", "[Mine()]"), "is not a subclass"),
        (("milkit.Kernel", "milkit.EStep"), "is not a subclass of milkit's kernel"),
        (("name = 'mine'", "name = 'a b'"), "needs a `name`"),
        (("__call__", "call"), "does not implement '__call__'"),
        (("'mine'", "'mine'\n    width: float"), "parameter without a default"),
        (("'mine'", "'mine'\n    width: 'Wide' = 1"), "annotation that cannot be evaluated"),
        (("@dataclass", "@dataclass(frozen=True)"), "frozen"),
    ],
)
def test_a_faulty_plugin_is_reported_by_name_and_breaks_nothing_else(install, edit, message):
    install("bad-one", edit=edit)
    install("good-one", "good")
    with pytest.warns(milkit.MilkitWarning, match=f"(?s)Plugin bad-one.*{message}"):
        names = {entry.name for entry in registry.entries("kernel")}
    assert {"good", "gaussian"} <= names
    assert "mine" not in names


def test_two_plugins_with_one_name_are_both_reachable(install):
    install("first-one")
    install("second-one")
    with warnings.catch_warnings(action="error"):
        assert type(milkit.Kernel.resolve("first-one:mine")).__module__ == "first_one"
    assert type(milkit.Kernel.resolve("Second_One:mine")).__module__ == "second_one"
    with pytest.raises(milkit.MilkitError, match=r"Choose one of.*(-one:mine'.*){2}"):
        milkit.Kernel.resolve("mine")


def test_a_bundled_name_is_not_taken_over(install):
    install("a-usurper", "gaussian")
    with pytest.warns(milkit.MilkitWarning, match="'a-usurper:gaussian'"):
        assert registry.find("kernel", "gaussian").distribution == "milkit"
    assert registry.find("kernel", "a-usurper:gaussian").version == "2.5"


def test_a_class_listed_twice_is_still_reachable(install):
    install("eager-one", edit=("[Mine]", "[Mine, Mine]"))
    with pytest.warns(milkit.MilkitWarning, match="twice"):
        assert milkit.Kernel.resolve("mine").name == "mine"


def test_a_model_is_not_taken_over_by_a_later_plugin(install, forget_plugins, tmp_path):
    install("first-one")
    model = milkit.create("lssvm", kernel="mine").fit([[0], [1], [2], [3]], [0, 0, 1, 1])
    milkit.save_model(model, tmp_path / "model.h5")
    install("second-one")
    forget_plugins()
    assert type(milkit.load_model(tmp_path / "model.h5").kernel).__module__ == "first_one"
    (tmp_path / "first_one-2.5.dist-info" / "entry_points.txt").unlink()
    forget_plugins()
    with pytest.raises(milkit.MilkitError, match="Install the distribution first-one"):
        milkit.load_model(tmp_path / "model.h5")


def test_a_plugin_file_that_fails_can_be_mended_and_loaded(plugin_file):
    with pytest.raises(milkit.MilkitError, match=r"NameError.*mine\.py, line 5"):
        milkit.load_plugin(plugin_file("Kernel", "oops"))
    for _ in range(2):
        milkit.load_plugin(plugin_file("Kernel", KERNEL))
    assert registry.find("kernel", "mine").qualified_name == "mine.py:mine"


def test_a_plugin_file_must_exist(forget_plugins):
    with pytest.raises(milkit.MilkitError, match=r"not an existing \.py file"):
        milkit.load_plugin("nowhere.py")
