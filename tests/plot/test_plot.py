import numpy as np
import pytest
from matplotlib.figure import Figure
from sklearn.metrics import confusion_matrix, roc_auc_score

import milkit
from milkit import plot


@pytest.fixture
def ax():
    return Figure().add_subplot()


@pytest.fixture(scope="module")
def data():
    return milkit.generate("planted", bags=30, bag_size=4, features=8, relevant=3)


@pytest.fixture(scope="module")
def model(data):
    return milkit.create("emdd", random_state=0).fit(data)


def test_importance_has_a_bar_for_each_leading_feature(ax, model):
    assert plot.importance(model, ax, top=3) is ax
    assert {label.get_text() for label in ax.get_yticklabels()} == {"x1", "x2", "x3"}
    shares = np.sort(model.findings()[0].importance)[::-1]
    assert [bar.get_width() for bar in ax.patches] == pytest.approx(100 * shares[:3])


def test_history_has_a_line_for_each_start(ax, model):
    lines, history = (
        plot.history(model, ax).collections[0].get_segments(),
        model.findings()[0].history,
    )
    np.testing.assert_allclose([line[:, 1].min() for line in lines], np.nanmin(history, axis=1))


def test_roc_and_confusion_agree_with_scikit_learn(model, data):
    noisy = data.with_labels(np.where(np.arange(30) < 7, 1 - data.y, data.y))
    left, right = Figure().subplots(1, 2)
    x, y = plot.roc(model, noisy, left).lines[-1].get_data()
    assert np.trapezoid(y, x) == pytest.approx(roc_auc_score(noisy.y, model.bag_scores(noisy)))
    counts = [int(text.get_text()) for text in plot.confusion(model, noisy, right).texts]
    assert counts == confusion_matrix(noisy.y, model.predict(noisy)).ravel().tolist()


def test_predicted_is_drawn_against_actual(ax, data):
    real = data.with_labels(np.linspace(4, 9, 30))
    model = milkit.create("citation-knn").fit(real)
    points = plot.predicted(model, real, ax).collections[0].get_offsets()
    np.testing.assert_allclose(points, np.c_[real.y, model.predict(real)])


PLACES = np.array([(0, 0), (256, 0), (0, 256), (768, 256)])


@pytest.mark.parametrize("columns", [{"coords": PLACES}, {"X": PLACES[:, 0], "Y": PLACES[:, 1]}])
def test_a_heat_map_has_each_score_on_a_tile_at_its_place(ax, model, data, columns):
    bag = milkit.Bag(data[1].instances, instance_columns=columns)
    tiles, ring = plot.heat_map(model, bag, ax).collections
    corners, scores = (
        np.array([path.vertices[:4] for path in tiles.get_paths()]),
        model.instance_scores(bag),
    )
    assert (np.ptp(corners, axis=1) == 256).all()
    drawn = dict(zip(map(tuple, corners.mean(axis=1)), tiles.get_array(), strict=True))
    assert [drawn[tuple(place)] for place in PLACES] == scores.tolist()
    assert (ring.get_offsets() == PLACES[data.bag_columns["key_instance"][1]]).all()


@pytest.mark.parametrize("labels", [["active", "inactive"], [0, 1, 2], [0.5, 1.5, 4.0]])
def test_the_surface_shades_each_region_by_its_prediction(ax, labels):
    x = np.repeat(np.arange(len(labels)), 6)
    points = np.c_[x, 50 - x] + np.random.default_rng(0).normal(0, 0.05, (len(x), 2))
    data = milkit.Dataset(points, labels=np.array(labels)[x])
    plot.surface(milkit.create("citation-knn").fit(data), data, ax)
    fills = [drawn for drawn in ax.collections if getattr(drawn, "filled", False)]
    inside = [[path.contains_points(points) for path in fill.get_paths()] for fill in fills]
    if data.task == "regression":
        assert fills[0].levels[np.argmax(inside[0], axis=0)] == pytest.approx(data.y, abs=0.3)
    else:
        assert (np.array(inside)[:, 0] == (x == np.arange(len(labels))[:, None])).all()


def test_a_model_of_several_classes_is_asked_which_to_draw(ax, data):
    model = milkit.create("apr").fit(data, ["a", "b", "c"] * 10)
    with pytest.raises(milkit.MilkitError, match="Choose a class"):
        plot.importance(model, ax)
    bars = plot.importance(model, ax, label="c").patches
    assert bars[0].get_width() == 100 * model.findings()[2].importance.max()


def test_a_plot_that_does_not_apply_says_why(ax, model, data):
    for draw, why in [
        (lambda: plot.growth(model, ax), "reports no growth"),
        (lambda: plot.predicted(model, data, ax), "is for regression"),
        (lambda: plot.surface(model, data, ax), "needs 2 features"),
        (lambda: plot.heat_map(model, data[0], ax), "needs coordinates"),
        (lambda: plot.roc(model, data[::2], ax), "two classes"),
    ]:
        with pytest.raises(milkit.MilkitError, match=why):
            draw()
