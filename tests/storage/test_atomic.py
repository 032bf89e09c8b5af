import os
import signal
import subprocess
import sys

import numpy as np
import pytest

import milkit

pytestmark = pytest.mark.skipif(os.name != "posix", reason="these use signals and resource limits")

STALLED_WRITER = """
import sys, numpy as np, milkit
def rows(start, stop):
    if start:
        print("half-way", flush=True)
        sys.stdin.read()
    return np.ones((stop - start, 1000))
instances = milkit.LazyInstances((2000, 1000), np.dtype(float), rows)
milkit.Dataset(instances, [0, 2000]).save(sys.argv[1])
"""
# A limit on file size makes writes fail, as a full disk does, at a point of our choosing.
CRAMPED_WRITER = """
import os, resource, sys, milkit
data = milkit.read(sys.argv[1])
_, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
for room in range(0, os.path.getsize(sys.argv[1]), 97):
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, hard))
    try:
        data.save(sys.argv[2])
        sys.exit(f"saved in {room} bytes")
    except milkit.MilkitError as error:
        print(error)
"""
PATIENT_READER = """
import sys, h5py
with h5py.File(sys.argv[1]) as file:
    print("open", flush=True)
    sys.stdin.read()
    print(file["instances"][:].sum())
"""


@pytest.fixture
def old(tmp_path):
    milkit.Dataset(np.eye(3)).save(tmp_path / "old.h5")
    return tmp_path / "old.h5"


def start(code, *arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-c", code, *arguments], text=True, **pipes)


@pytest.mark.parametrize("name", ["SIGKILL", "SIGINT"])
def test_a_writer_that_is_stopped_half_way_leaves_the_old_file_whole(old, name):
    before = old.read_bytes()
    prelude = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    with start(prelude + STALLED_WRITER, old) as writer:
        assert writer.stdout.readline() == "half-way\n"
        assert max(path.stat().st_size for path in old.parent.iterdir()) > 10**6
        writer.send_signal(getattr(signal, name))
        assert writer.wait() != 0
    assert old.read_bytes() == before
    assert list(old.parent.glob("*" if name == "SIGINT" else "[!.]*")) == [old]


def test_a_disk_that_fills_at_any_point_leaves_the_old_file_whole(old, detailed):
    before, source = old.read_bytes(), old.with_name("source.h5")
    detailed.save(source)
    with start(CRAMPED_WRITER, source, old) as writer:
        messages, complaints = writer.communicate()
    assert (writer.returncode, complaints) == (0, "")
    assert set(messages.splitlines()) == {f"Cannot write {old}: File too large."}
    assert old.read_bytes() == before
    assert sorted(old.parent.iterdir()) == [old, source]


def test_another_process_keeps_reading_a_file_that_is_overwritten(old):
    with start(PATIENT_READER, old) as reader:
        assert reader.stdout.readline() == "open\n"
        milkit.Dataset(np.eye(5)).save(old)
        assert reader.communicate()[0] == "3.0\n"
    assert len(milkit.read(old)) == 5


def test_naming_the_input_as_the_output_loses_nothing(cli, tmp_path, detailed, content_of):
    detailed.save("data.h5")
    (tmp_path / "alias.h5").symlink_to("data.h5")
    cli("fit", "data.h5", "--algo", "emdd", "-o", "model.h5")
    for command in (["fit", "data.h5", "--algo", "emdd"], ["predict", "model.h5", "data.h5"]):
        assert "also an input" in cli(*command, "-o", "alias.h5", fails=True).stderr
    milkit.read("data.h5").save("alias.h5")
    assert (tmp_path / "alias.h5").is_symlink()
    assert content_of(milkit.read("data.h5")) == content_of(detailed)


def test_overwriting_keeps_a_private_file_private(old):
    old.chmod(0o600)
    milkit.Dataset(np.eye(5)).save(old)
    assert old.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(("name", "message"), [(".", "not a regular"), ("no/a.h5", "not exist")])
def test_a_place_where_no_file_can_go_is_named(tmp_path, name, message):
    with pytest.raises(milkit.MilkitError, match=message):
        milkit.Dataset(np.eye(3)).save(tmp_path / name)
