import csv
import io
import json
from pathlib import Path

import pytest
from bag_means import BagMeans

import milkit
from milkit import registry

AWKWARD = "=a|b_$5&<i>.h5"
QUICK = ("--folds", 3, "--jobs", 1)


@pytest.fixture
def compare(cli):
    milkit.generate("planted", bags=18, bag_size=3, features=5).save(AWKWARD)
    with registry.offering(BagMeans):
        yield lambda *more, **how: cli(
            "compare", AWKWARD, "--algo", "bag-means", *QUICK, *more, **how
        )


def test_component_settings_are_compared_with_the_figures_of_evaluate(cli, compare):
    text = compare("--algo", "emdd:e_step=softmax", "--seed", 3, "--format", "csv").stdout
    row = list(csv.DictReader(io.StringIO(text)))[1]
    alone = cli(
        "evaluate", AWKWARD, "--algo", "emdd", "--e-step", "softmax", "--seed", 3, "--json", *QUICK
    )
    metrics = json.loads(alone.stdout)["metrics"]
    assert [float(row["auc"]), float(row["auc_std"])] == list(metrics["auc"].values())
    assert (row["data"], row["baseline"]) == ("'" + AWKWARD, "bag-means")
    assert [path.name for path in Path().iterdir()] == [AWKWARD]


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("out.txt", AWKWARD),
        ("out.md", r"| =a\|b\_\$5&amp;&lt;i&gt;.h5 | bag-means |"),
        ("out.tex", r"=a\textbar{}b\_\$5\&\textless{}i\textgreater{}.h5 & bag-means &"),
    ],
)
def test_the_suffix_chooses_the_format_and_names_stay_text(compare, target, expected):
    compare("--algo", "apr", "-o", target)
    assert expected in Path(target).read_text("utf-8")


def test_a_failure_leaves_the_table_and_sets_the_status(compare):
    result = compare("--algo", "bag-means:fault=oops", "--algo", "apr", fails=True)
    _, first, broken, last, *_ = result.stdout.splitlines()
    assert ("baseline" in first, "failed" in broken, "%" in last) == (True, True, True)
    assert "oops" in result.stderr


def test_the_same_command_resumes_after_ctrl_c(compare, monkeypatch):
    monkeypatch.setattr(BagMeans, "fits", [])
    monkeypatch.setattr(BagMeans, "interrupt_at", 2)
    compare(fails=True)
    monkeypatch.setattr(BagMeans, "interrupt_at", None)
    assert "Resuming" in compare().stderr
    assert len(BagMeans.fits) == 3


def test_mistakes_are_refused_before_any_work(compare):
    assert "Did you mean 'emdd'" in compare("--algo", "emd", fails=True).stderr
    assert "also an input" in compare("-o", AWKWARD, fails=True).stderr
    assert [path.name for path in Path().iterdir()] == [AWKWARD]
