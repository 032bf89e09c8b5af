import numpy as np

import milkit

DATA = milkit.Dataset(np.arange(12.0)[:, None], [0, 4, 6, 9, 12], [1.0, 0.0, 1.0, 1.0])


def rows(spelling, data=DATA):
    return milkit.Initializer.resolve(spelling)(data, np.random.default_rng(0))


def test_spread_visits_every_positive_bag_before_any_twice():
    assert sorted(DATA.bags_of(rows("spread:count=3"))) == [0, 2, 3]
    assert sorted(rows("spread:count=99")) == sorted(rows("all")) == [0, 1, 2, 3, *range(6, 12)]


def test_spread_takes_the_most_unusual_instance_of_every_second_bag():
    data = milkit.generate("planted", bags=20, bag_size=200, features=64, relevant=64)
    chosen = rows("spread:count=10", data)[1::2]
    np.testing.assert_array_equal(chosen % 200, data.bag_columns["key_instance"][chosen // 200])


def test_bags_gives_whole_positive_bags():
    chosen = rows("bags:count=2")
    bags = np.unique(DATA.bags_of(chosen))
    assert len(bags) == 2
    assert DATA.y[bags].all()
    assert sorted(chosen) == sorted(DATA.rows_of(bags))


def test_top_label_gives_the_instances_of_the_best_bag():
    assert rows("top-label", DATA.with_labels([0.2, 0.0, 1.0, 0.9])).tolist() == [6, 7, 8]


def test_kmeans_gives_the_middle_of_each_positive_cluster():
    table = milkit.Dataset(np.array([[0.0, 1, 2, 10, 11, 12, 50]]).T, labels=[1.0] * 6 + [0.0])
    assert sorted(rows("kmeans:count=2", table)) == [1, 4]
