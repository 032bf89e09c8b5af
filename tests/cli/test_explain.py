import base64
import re
import sys
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from bag_means import BagMeans

import milkit
from milkit import registry

NAMES = ["<b>x</b>", "$x^$", "</style>\x07漢"]


class Page(HTMLParser):
    """The tags of a page, its text, and the text in each of its pictures."""

    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.pictures = set(), "", {}
        self.feed(Path(path).read_text("utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        if tag == "img":
            kind, _, content = dict(attrs)["src"].partition(",")
            assert kind == "data:image/svg+xml;base64"
            svg = ElementTree.fromstring(base64.b64decode(content))
            self.pictures[dict(attrs)["alt"]] = "".join(svg.itertext())

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def explain(cli):
    """Fit and save a model, and explain it on `shown`."""

    def run(model, data, *options, shown=None):
        model = milkit.create(model, random_state=0) if isinstance(model, str) else model
        milkit.save_model(model.fit(data), "model.h5")
        (data if shown is None else shown).save("data.h5")
        return cli("explain", "model.h5", "data.h5", "--jobs", 1, *options)

    return run


@pytest.fixture
def planted():
    return milkit.generate("planted", bags=30, bag_size=4, features=8, relevant=3)


def slides(planted, labels):
    return milkit.Dataset(
        planted.instances[:, :3],
        planted.bag_offsets,
        labels,
        bag_ids=[f"<i>{bag}</i>" for bag in range(30)],
        feature_names=NAMES,
        instance_columns={"coords": np.tile([(0, 0), (0, 9), (9, 0), (9, 9)], (30, 1))},
    )


def test_the_concept_is_in_the_user_s_units_and_key_instances_are_named(explain, planted):
    ids = [f"c{row}" for row in range(120)]
    far = 1e6 + 10 * planted.instances.astype(float)
    data = milkit.Dataset(
        far, planted.bag_offsets, planted.y, feature_names=list("abcdefgh"), instance_ids=ids
    )
    text = explain("emdd", data).stdout
    name, concept = re.search(r"Tolerance\n +(\w) +[\d.]+% +(\S+) +± ", text).groups()
    assert name in "abc"
    assert abs(float(concept) - 1e6) == pytest.approx(20, abs=5)
    for bag, key in enumerate(planted.bag_columns["key_instance"]):
        assert key < 0 or re.search(rf"^  {bag} +c{4 * bag + key} \(", text, re.MULTILINE)


@pytest.mark.parametrize(
    "name", [e.name for e in registry.entries("algorithm") if e.distribution == "milkit"]
)
def test_every_algorithm_is_explained_with_and_without_data(cli, explain, planted, name):
    text = explain(name, planted[:14], "--html", "page.html").stdout
    assert {"ROC", "Predicted against actual"} & Page("page.html").pictures.keys()
    assert "Key instances" in text
    assert "Key instances" not in cli("explain", "model.h5").stdout


def test_an_algorithm_with_no_findings_still_gets_key_instances_and_heat_maps(explain, planted):
    with registry.offering(BagMeans):
        text = explain(
            BagMeans(), slides(planted, planted.y), "--html", "page.html", "--top", 2
        ).stdout
    assert "reports no concept" in text
    page = Page("page.html")
    assert len([name for name in page.pictures if name.startswith("<i>")]) == 2
    assert "2 of 30 bags are shown" in page.text
    assert "the highest 2 of 30" in page.text


def test_names_stay_text_in_the_page_and_its_plots(explain, planted):
    labels = np.array(NAMES[:2])[planted.y]
    result = explain("emdd", slides(planted, labels), "--html", "page.html", "--top", 3)
    page = Page("page.html")
    assert not page.tags & {"b", "i", "script", "link"}
    for text in (result.stdout, page.text, page.pictures["Feature importance"]):
        assert all(name in text for name in ("<b>x</b>", "$x^$", r"</style>\x07漢"))
    assert "$x^$" in page.pictures["Confusion"]
    assert result.stderr == ""


def test_a_subset_s_rows_surface_and_growth_are_shown(explain):
    board, model = (
        milkit.generate("chessboard", rows=80, squares=2),
        milkit.create("iregec", random_state=0),
    )
    text = explain(model, board, "--html", "page.html").stdout
    kept, pictures = model.findings()[0].kept, Page("page.html").pictures
    listed = re.search(rf"^  {kept[-1]} +(\S+) +(\S+)$", text, re.MULTILINE).groups()
    assert list(map(float, listed)) == pytest.approx(board.instances[int(kept[-1])], rel=1e-4)
    assert f"{len(kept)} rows kept" in pictures["Decision surface"]
    assert "Subset size" in pictures


def test_each_of_several_classes_is_explained_up_to_a_bound(explain, planted):
    text = explain("apr", planted.with_labels(np.arange(30) % 10)).stdout
    assert text.count("What marks out the class") == 8
    assert "8 of the 10 are explained" in text


def test_it_says_whether_the_data_was_trained_on(explain, planted):
    names = planted.feature_names[::-1]
    reordered = milkit.Dataset(planted.instances[:, ::-1], planted.bag_offsets, feature_names=names)
    assert "was trained on this data" in explain("apr", planted, shown=reordered).stdout
    assert "may still share bags" in explain("apr", planted, shown=planted[:20]).stdout


def test_labels_that_the_model_does_not_know_cost_only_the_metrics(explain, planted):
    result = explain("apr", planted, shown=planted.with_labels(["a", "b"] * 15))
    assert "without its labels" in result.stderr
    assert ("Key instances" in result.stdout, "Accuracy" in result.stdout) == (True, False)


def test_data_left_on_disk_is_explained_alike(cli, explain):
    in_memory = explain("apr", milkit.generate("planted", bags=40, bag_size=50)).stdout
    assert cli("explain", "model.h5", "data.h5", "--memory", "400KB").stdout == in_memory


def test_only_the_page_needs_matplotlib(cli, explain, planted, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    explain("apr", planted)
    assert "'plot' extra" in cli("explain", "model.h5", "--html", "page.html", fails=True).stderr
