import json
import shutil
import tracemalloc
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Annotated, Any

import h5py
import numpy as np
import pytest

import milkit
from milkit import registry
from milkit.typing import Floats


@dataclass
class Left:
    sizes: Annotated[Floats, "sizes"]


@dataclass
class Right:
    word: str


@dataclass
class Hoard(milkit.Predictor):
    anything: Any = None
    records: list[Left | Right] = field(default_factory=list)
    pair: tuple[str, Left] | None = None

    def scores(self, data):
        return np.zeros(len(data))


@dataclass
class Hoarder(milkit.Estimator):
    name = "hoarder"
    predictor = Hoard

    def learn(self, data, rng):
        return Hoard()


@pytest.fixture
def reload(tmp_path, detailed):
    """Save a predictor with some fields, and return it as loaded."""

    def run(**fields):
        model = Hoarder().fit(detailed)
        model.predictors_ = [Hoard(**fields)]
        with registry.offering(Hoarder):
            milkit.save_model(model, tmp_path / "hoard.h5")
            return milkit.load_model(tmp_path / "hoard.h5").predictors_[0]

    return run


@pytest.mark.parametrize(
    "value",
    [
        [None, True, 2**70, -0.0, float("nan"), -float("inf"), "é\0", (), {"array": (1, [2])}],
        [np.float32(0.1), np.float64("inf")],
        [np.array([1, 2], "u1"), np.array([[np.nan]], "f4"), np.array([True]), np.empty((0, 3))],
        [np.array(["a", "é", ""], object), np.array([], object)],
    ],
)
def test_plain_values_come_back_with_their_types(reload, value):
    assert repr(reload(anything=value).anything) == repr(value)


def test_an_array_keeps_its_memory_order_on_which_rounding_depends(reload):
    assert reload(anything=np.ones((3, 2)).T).anything.flags.f_contiguous


def test_records_come_back_as_the_classes_of_their_annotations(reload):
    fields = {"records": [Right("a"), Left(np.ones(2)), Left(np.ones(3))]}
    fields["pair"] = ("b", Left(np.ones(1)))
    assert repr(reload(**fields)) == repr(Hoard(**fields))


def test_a_dataset_inside_a_model_may_repeat_ids(reload, detailed, content_of):
    assert content_of(reload(anything=detailed.as_table()).anything) == content_of(
        detailed.as_table()
    )


def test_a_nested_model_predicts_identically(reload, detailed):
    inner = milkit.create("emdd", random_state=0).fit(detailed)
    assert (
        reload(anything=inner).anything.bag_scores(detailed) == inner.bag_scores(detailed)
    ).all()


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"anything": print}, "never pickles"),
        ({"anything": np.array([1j])}, "complex128 array"),
        ({"anything": np.array([None])}, "object array"),
        ({"anything": Right("a")}, "annotated with that very class"),
        ({"records": [Left(np.eye(2))]}, "'sizes' is float64 of shape"),
    ],
)
def test_what_could_not_be_loaded_is_not_saved(reload, tmp_path, fields, message):
    with pytest.raises(milkit.MilkitError, match=message):
        reload(**fields)
    assert not list(tmp_path.iterdir())


def test_a_model_from_the_spec_alone_scores_by_the_formula_in_the_spec(from_spec):
    model = milkit.load_model(from_spec("model.md"))
    bags, affinities = [[[9, 9], [1.5, 2]], [[0, 0]]], np.exp([-0.25, -5])
    assert model.bag_scores(bags) == pytest.approx(np.log(affinities / (1 - affinities)), 1e-5)
    assert model.predict(bags).tolist() == ["near", "far"]


@pytest.mark.parametrize(
    ("place", "values", "message"),
    [
        (0, [0, 2], "disagree"),
        (0, [0.0, 1.0], "'columns' is float64"),
        (1, [0.0], r"'mean' is float64 of shape \(1,\).*2 features"),
        (1, [0.0, np.nan], "disagree"),
        (2, [1.0, 0.0], "disagree"),
        (3, ["a", "b", "c"], "disagree"),
        (4, np.ones((1, 3)), "'points'.*2 features"),
        (5, np.ones((2, 2)), "'scales'.*1 starts"),
        (5, [[np.nan, 1]], "do not give a score"),
    ],
)
def test_arrays_are_checked_against_each_other(from_spec, replace, place, values, message):
    with pytest.raises(milkit.MilkitError, match=message):
        milkit.load_model(replace(from_spec("model.md"), f"arrays/{place}", values))


def put(path, value, manifest):
    for key in path[:-1]:
        manifest = manifest[key]
    manifest[path[-1]] = value


@pytest.mark.parametrize(
    ("path", "value", "message"),
    [
        (("algorithm", "name"), "os.system", "needs the algorithm 'os.system'"),
        (("algorithm", "distribution"), "milkit-far", "Install the distribution milkit-far"),
        (("algorithm", "params"), {"rounds": "many"}, "'rounds' is str"),
        (("algorithm", "state"), {"__class__": 1}, "not the name of a fitted attribute"),
        (("predictors", 0, "pooling"), "worst", "'pooling' is str"),
        (("predictors", 0, "points"), {"pickle": "x"}, "unexpected value"),
        (("predictors", 0, "points"), {"array": "99"}, "/arrays/99 is missing"),
        (("predictors",), [], "disagree"),
        (("training",), None, "do not fit together"),
        (("training", "n_features"), 10**12, "limited to 10,000,000 features"),
    ],
)
def test_a_faulty_manifest_is_named(from_spec, amend, path, value, message):
    with pytest.raises(milkit.MilkitError, match=message):
        amend(from_spec("model.md"), partial(put, path, value))


def test_a_manifest_cannot_choose_the_number_of_threads(from_spec, amend):
    model = amend(from_spec("model.md"), partial(put, ("algorithm", "params"), {"n_jobs": 10**6}))
    assert model.n_jobs is None


def test_a_field_from_a_later_version_is_ignored_aloud(from_spec, amend):
    with pytest.warns(milkit.MilkitWarning, match="'novelty', which the installed version ignores"):
        amend(from_spec("model.md"), partial(put, ("predictors", 0, "novelty"), 1))


def test_many_references_to_one_array_count_against_the_budget(reload, tmp_path, amend):
    reload(anything=np.ones(50_000))

    def repeat(manifest):
        manifest["predictors"][0]["anything"] = [manifest["predictors"][0]["anything"]] * 50

    with registry.offering(Hoarder), milkit.use_memory("5MB"):
        milkit.load_model(tmp_path / "hoard.h5")
        with pytest.raises(milkit.MilkitError, match="memory budget"):
            amend(tmp_path / "hoard.h5", repeat)


def whole_numbers(node, path):
    if isinstance(node, dict | list):
        for key, child in node.items() if isinstance(node, dict) else enumerate(node):
            yield from whole_numbers(child, (*path, key))
    elif type(node) is int:
        yield path


def test_no_number_in_a_bundled_predictor_makes_loading_allocate(frozen_now, tmp_path, amend):
    tried = set()
    for original in sorted(frozen_now.glob("models/*.h5")):
        with h5py.File(original) as file:
            predictors = json.loads(file["manifest"][:].tobytes())["predictors"]
        for path in set(whole_numbers(predictors, ("predictors",))) - tried:
            tried.add(path)
            copy = shutil.copy(original, tmp_path / "model.h5")
            tracemalloc.start()
            with suppress(milkit.MilkitError):
                amend(copy, partial(put, path, 3 * 10**7))
            peak = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
            assert peak < 10**7, (original.name, path)
    assert len(tried) > 5


E_STEP = "def weigh(self, scores): return np.ones_like(scores) / len(scores)"
KERNEL = "width: float = {}\ndef __call__(self, a, b): return (1 + a @ b.T / self.width) ** 2"


@pytest.fixture
def table(freezer):
    return freezer["datasets"]()["table"]


def test_a_plugin_that_only_training_used_need_not_be_there(
    plugin_file, forget_plugins, tmp_path, detailed
):
    milkit.load_plugin(plugin_file("PerBagEStep", E_STEP))
    for e_step in ("mine", milkit.EStep.resolve("mine")):
        model = milkit.create("emdd", e_step=e_step, random_state=0).fit(detailed)
        milkit.save_model(model, tmp_path / f"{isinstance(e_step, str)}.h5")
    forget_plugins()
    for path in (tmp_path / "True.h5", tmp_path / "False.h5"):
        assert (milkit.load_model(path).bag_scores(detailed) == model.bag_scores(detailed)).all()


@pytest.mark.parametrize("kernel", ["mine", "set:base=mine", "sum:kernels=mine+gaussian"])
def test_a_plugin_that_prediction_needs_is_named(plugin_file, forget_plugins, cli, table, kernel):
    milkit.load_plugin(plugin_file("Kernel", KERNEL.format(1.0)))
    milkit.save_model(milkit.create("lssvm", kernel=kernel).fit(table), "model.h5")
    forget_plugins()
    with pytest.raises(milkit.MilkitError, match=r"kernel 'mine'.*--plugin mine\.py"):
        milkit.load_model("model.h5")
    assert "lssvm, from milkit" in cli("info", "model.h5").stdout


def test_a_model_ignores_a_change_of_defaults(plugin_file, forget_plugins, tmp_path, table):
    milkit.load_plugin(plugin_file("Kernel", KERNEL.format(1.0)))
    model = milkit.create("lssvm", kernel="mine").fit(table)
    milkit.save_model(model, tmp_path / "model.h5")
    assert milkit.load_model(tmp_path / "model.h5").kernel == "mine"
    forget_plugins()
    milkit.load_plugin(plugin_file("Kernel", KERNEL.format(50.0), file="renamed.py"))
    loaded = milkit.load_model(tmp_path / "model.h5")
    assert loaded.kernel.width == 1
    assert (loaded.bag_scores(table) == model.bag_scores(table)).all()
