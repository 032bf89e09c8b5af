import threading

import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import milkit
from milkit.threads import use_threads


def test_items_run_side_by_side_and_nested_calls_stay_on_their_thread():
    meeting = threading.Barrier(2, timeout=60)

    def visit(item):
        meeting.wait()
        return item, set(milkit.map_threads(lambda _: threading.get_ident(), range(4)))

    with use_threads(2):
        (first, ones), (second, others) = milkit.map_threads(visit, "ab")
    assert (first, second, len(ones), len(others), len(ones | others)) == ("a", "b", 1, 1, 2)


def test_an_error_stops_the_work_that_is_still_running():
    begun = threading.Event()

    def visit(item):
        if item == 0:
            begun.wait(60)
            raise KeyError(item)
        begun.set()
        milkit.map_threads(lambda _: None, range(10**12))

    with use_threads(2), pytest.raises(KeyError):
        milkit.map_threads(visit, range(2))


def test_blas_is_held_to_one_thread_and_then_restored():
    def counts():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    milkit.create("emdd")
    with threadpool_limits(2):
        before = counts()
        with use_threads(2):
            assert counts() == {1}
        assert counts() == before
