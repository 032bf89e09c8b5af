"""Files that were once written must always open. formats/freeze.py adds to the archive."""

import json

import pytest

import milkit
from milkit import registry
from milkit.storage.guard import FORMAT_VERSION


def expectations(folder, pattern):
    paths = sorted(folder.glob(pattern))
    assert paths, f"{folder} has no {pattern}. Run: python formats/freeze.py"
    return [(path.with_suffix(".h5"), json.loads(path.read_text())) for path in paths]


@pytest.fixture(params=["archived", "frozen now"])
def archives(request, root):
    if request.param == "frozen now":
        return [request.getfixturevalue("frozen_now")]
    archive = root / "formats" / "archive"
    return sorted({archive / FORMAT_VERSION, *archive.glob("*.*")})


def test_datasets_and_bags_keep_their_content(archives, content_of):
    for folder in archives:
        for path, expected in expectations(folder, "datasets/*.json") + expectations(
            folder, "bags/*.json"
        ):
            content = content_of(milkit.read(path))
            assert {name: content[name] for name in expected} == expected, path


def test_models_keep_their_predictions(archives):
    for folder in archives:
        for path, expected in expectations(folder, "models/*.json"):
            model = milkit.load_model(path)
            data = milkit.read(folder / "datasets" / expected["data"])
            for method in ("bag_scores", "instance_scores"):
                scores = getattr(model, method)(data)
                assert abs(scores - expected[method]).max() < 1e-4 * max(abs(scores).max(), 1), path
            if hasattr(model, "classes_"):
                assert model.predict(data).tolist() == expected["predictions"], path


def test_every_bundled_algorithm_has_a_frozen_model(archives):
    frozen = {e["algorithm"] for f in archives for _, e in expectations(f, "models/*.json")}
    bundled = {e.name for e in registry.entries("algorithm") if e.distribution == registry.BUNDLED}
    assert bundled <= frozen, "Run: python formats/freeze.py"


def test_freezing_again_replaces_nothing(freezer, frozen_now):
    before = {path: path.stat().st_mtime_ns for path in frozen_now.rglob("*")}
    freezer["freeze"](frozen_now)
    assert {path: path.stat().st_mtime_ns for path in frozen_now.rglob("*")} == before
