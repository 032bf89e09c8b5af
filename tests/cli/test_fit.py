import os
import pty
import subprocess
import sys
from contextlib import suppress

import pytest

import milkit


def test_with_no_data_fit_says_what_it_used_and_what_it_learnt(cli, tmp_path):
    result = cli("fit", "--algo", "emdd")
    assert "example:musk1" in result.stderr
    for fact in ("92 bags, 476 instances", "Positive class: 1", "optimistic", "Top features"):
        assert fact in result.stdout
    assert milkit.load_model(tmp_path / "musk1-emdd.h5").name == "emdd"


def test_a_default_name_never_replaces_another_file(cli, tmp_path):
    (tmp_path / "planted-emdd.h5").write_text("mine")
    assert "planted-emdd-2.h5" in cli("fit", "example:planted", "--algo", "emdd").stdout
    assert (tmp_path / "planted-emdd.h5").read_text() == "mine"


def test_options_reach_the_model_and_jobs_leave_no_trace_in_its_file(cli, tmp_path):
    options = ["--algo", "emdd", "-p", "rounds=2", "--e-step", "top-k:k=2", "--positive", "0"]
    for jobs in (1, 2):
        cli("fit", "example:planted", *options, "--seed", 7, "--jobs", jobs, "-o", f"{jobs}.h5")
    model = milkit.load_model(tmp_path / "1.h5")
    assert (model.rounds, model.e_step, model.positive_, model.random_state) == (
        2,
        "top-k:k=2",
        0,
        7,
    )
    assert (tmp_path / "1.h5").read_bytes() == (tmp_path / "2.h5").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere.csv"], "no file or folder nowhere.csv"),
        (["example:musk"], "Did you mean 'musk1'"),
        (["--algo", "em-dd"], "Did you mean 'emdd'"),
        (["--algo", "emdd", "-p", "round=1"], "Did you mean 'rounds'"),
        (["--algo", "emdd", "--kernel", "linear"], "takes no --kernel"),
        (["-o", "missing/model.h5"], "does not exist"),
        (["--memory", "8"], "Give it a unit"),
        (["--positive", "maybe"], "not one of '0', '1'"),
    ],
)
def test_a_mistake_gives_one_message_and_no_file(cli, tmp_path, arguments, message):
    assert message in cli("fit", *arguments, fails=True).stderr
    assert not list(tmp_path.iterdir())


def test_ctrl_c_while_saving_leaves_no_file(cli, tmp_path, monkeypatch):
    def interrupt(descriptor):
        raise KeyboardInterrupt

    monkeypatch.setattr(os, "fsync", interrupt)
    assert "Aborted" in cli("fit", "--algo", "emdd", fails=True).stderr
    assert not list(tmp_path.iterdir())


def test_progress_is_drawn_on_a_terminal_and_kept_out_of_the_results(tmp_path):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "milkit", "fit", "--algo", "emdd"]
    environment, drawn = os.environ | {"TERM": "xterm", "COLUMNS": "80"}, b""
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, stderr=terminal
    ) as process:
        os.close(terminal)
        with suppress(OSError):  # how Linux reports that the terminal has closed
            while more := os.read(screen, 4096):
                drawn += more
        assert b"Fitting" not in process.stdout.read()
    os.close(screen)
    assert b"Fitting emdd" in drawn
