import socket

import numpy as np
import pytest

import milkit
from milkit.workers import map_workers


def test_workers_inherit_the_budget_and_pass_their_warnings_back():
    def visit(item):
        milkit.errors.warn(f"about {item}")
        return item, milkit.memory_budget()

    with milkit.use_memory(12345), pytest.warns(milkit.MilkitWarning, match="about [ab]"):
        assert list(map_workers(visit, "ab", n_jobs=2)) == [("a", 12345), ("b", 12345)]


def test_results_on_dask_equal_local_ones_even_when_a_worker_is_killed(tmp_path):
    pytest.importorskip("distributed")
    from cluster import compare

    results = list(compare(tmp_path))
    assert len(results) == 4
    for name, here, there in results:
        np.testing.assert_array_equal(there, here, err_msg=name)


def test_an_unreachable_scheduler_gives_a_clear_error(cli, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr("milkit.workers._CONNECT_SECONDS", 0.5)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        assert "No Dask scheduler answers" in cli("fit", "--scheduler", address, fails=True).stderr
