from dataclasses import dataclass
from typing import Literal

import pytest
from typing_extensions import TypeAliasType

import milkit
from milkit.configurable import check_params, configure
from milkit.memory import memory_budget
from milkit.typing import Count


def test_a_spelling_is_read_by_the_parameters_types():
    model = milkit.create("milkit:emdd:rounds=3,standardize=No,combine=BEST,e-step=top-k:k=2")
    assert (model.rounds, model.standardize, model.combine) == (3, False, "best")
    assert model.get_params()["e_step__k"] == 2


def test_a_slot_is_filled_before_its_parameters_are_set_in_whichever_order():
    model = milkit.create("emdd")
    configure(model, ["e_step__temperature=2", "e_step=softmax"])
    assert model.e_step.temperature == 2.0


def test_none_is_the_component_of_that_name_where_a_slot_cannot_be_empty():
    assert milkit.create("iregec:selector=none").selector == "none"
    assert milkit.create("emdd:combine=none").combine is None


@pytest.mark.parametrize("setting", ["scale=0", "scale=nan", "rounds=2.5", "stop=never", "rounds"])
def test_a_bad_setting_is_refused_by_name(setting):
    model = milkit.create("emdd")
    with pytest.raises(milkit.MilkitError, match=setting.partition("=")[0]):  # noqa: PT012
        configure(model, [setting])
        check_params(model)


def test_the_alias_of_a_type_statement_is_read_as_what_it_stands_for():
    @dataclass
    class Aliased(milkit.EStep):
        name = "aliased"
        k: TypeAliasType("Many", Count | Literal["all"]) | None = None

        def __call__(self, scores, offsets): ...

    step = Aliased()
    configure(step, ["k=3"])
    assert step.k == 3
    with pytest.raises(milkit.MilkitError, match="at least 1 or 'all' or none"):
        check_params(Aliased(0))


@pytest.mark.parametrize(("text", "size"), [("2GB", 2e9), ("1.5 m", 1.5e6), ("1KiB", 1024)])
def test_a_memory_budget_is_read_as_people_type_it(text, size):
    with milkit.use_memory(text):
        assert memory_budget() == size
