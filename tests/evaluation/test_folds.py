import numpy as np
import pytest

import milkit
from milkit.evaluation.folds import make_folds


def table(labels, groups=None):
    columns = None if groups is None else {"Patient": np.array(groups)}
    return milkit.Dataset(np.zeros((len(labels), 1)), labels=labels, bag_columns=columns)


def test_each_repeat_tests_every_bag_once_in_stratified_folds():
    data = table([0] * 20 + [1] * 10)
    splits = make_folds(data, 5, repeats=2)
    for repeat in (splits[:5], splits[5:]):
        assert sorted(np.concatenate([test for _, test in repeat])) == list(range(30))
    assert all(sorted([*train, *test]) == list(range(30)) for train, test in splits)
    assert all(data.y[test].sum() == 2 for _, test in splits)
    assert splits[0][1].tolist() != splits[5][1].tolist()


def test_folds_do_not_depend_on_the_spelling_of_labels():
    numbers, words = table([0, 1, 1] * 6), table(["inactive", "active", "active"] * 6)
    np.testing.assert_equal(make_folds(numbers, 3), make_folds(words, 3))


@pytest.mark.parametrize("labels", [[0, 1] * 12, np.linspace(4, 9, 24)])
def test_a_group_is_never_split(labels):
    groups = np.arange(24) // 3
    for train, test in make_folds(table(labels, groups), 4, 3, group_by="patient"):
        assert not set(groups[train]) & set(groups[test])


def test_a_class_confined_to_one_group_is_refused_by_name():
    data = table(["a"] * 6 + ["rare"] * 3, [0, 1, 2, 3, 4, 5, 6, 6, 6])
    with pytest.raises(milkit.MilkitError, match="'rare' has only one group"):
        make_folds(data, 3, group_by="patient")


def test_every_training_part_holds_every_class_where_folds_cannot_be_stratified():
    data = table([0, 0, 1, 1, 2, 2, 3, 3])
    with pytest.warns(milkit.MilkitWarning, match="fewer bags than the 3 folds"):
        splits = make_folds(data, 3, repeats=20)
    assert all(set(data.y[train]) == {0, 1, 2, 3} for train, _ in splits)


def test_groups_that_leave_a_class_untrained_in_any_division_are_refused():
    data = table(["a", "b", "b", "c", "c", "a"], [0, 0, 1, 1, 2, 2])
    with pytest.raises(milkit.MilkitError, match="One fold holds every bag of the class"):
        make_folds(data, 2, group_by="patient")


@pytest.mark.parametrize(
    ("plan", "message"),
    [
        ({"folds": 7}, "6 bags are too few"),
        ({"folds": 1}, "at least 2 folds"),
        ({"folds": 2, "group_by": "Patint"}, "Unknown bag column 'Patint'"),
    ],
)
def test_an_impossible_plan_is_refused(plan, message):
    with pytest.raises(milkit.MilkitError, match=message):
        make_folds(table([0, 1] * 3, range(6)), **plan)


def test_tuning_makes_do_with_as_few_folds_as_there_are_groups():
    data = milkit.generate("planted", bags=24, bag_size=2, features=5)
    data.bag_columns["site"] = np.arange(24) // 8
    assert (
        milkit.tune(milkit.create("emdd", random_state=0), data, group_by="site").score(data) > 0.9
    )
