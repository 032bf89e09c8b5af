import subprocess
import sys
import zlib

import h5py
import numpy as np
import pytest

import milkit


def damaged_copies(path, count):
    """Rewrite a file `count` times: truncated, with a byte changed, or with a bit flipped."""
    whole, rng = path.read_bytes(), np.random.default_rng(0)
    for turn in range(count):
        content, place = bytearray(whole), rng.integers(len(whole))
        if turn % 5 == 0:
            del content[place:]
        else:
            content[place] ^= rng.integers(1, 256) if turn % 2 else 1 << rng.integers(8)
        path.write_bytes(content)
        yield path


def count_refusals(path, read):
    original, refused = read(path), 0
    for damaged in damaged_copies(path, 500):
        try:
            assert read(damaged) == original
        except milkit.MilkitError:
            refused += 1
    return refused


def test_a_damaged_dataset_gives_its_content_or_an_error(tmp_path, detailed, content_of):
    detailed.save(tmp_path / "a.h5")
    assert count_refusals(tmp_path / "a.h5", lambda path: content_of(milkit.read(path))) > 250


def test_a_damaged_model_gives_its_content_or_an_error(tmp_path, detailed):
    def read(path):
        milkit.save_model(milkit.load_model(path), tmp_path / "again.h5")
        return (tmp_path / "again.h5").read_bytes()

    milkit.save_model(milkit.create("emdd", random_state=0).fit(detailed), tmp_path / "a.h5")
    assert count_refusals(tmp_path / "a.h5", read) > 250


def test_damage_in_data_left_on_disk_is_found_when_it_is_read(tmp_path):
    path = tmp_path / "a.h5"
    milkit.Dataset(np.ones((2000, 100)), [0, 1000, 2000]).save(path)
    content = bytearray(path.read_bytes())
    content[len(content) * 3 // 4] ^= 1
    path.write_bytes(content)
    with milkit.use_memory("2MB"):
        data = milkit.read(path)
    assert data[0].instances.sum() == 100_000
    with pytest.raises(milkit.MilkitError, match=r"a\.h5 is damaged"):
        data[1]


@pytest.mark.parametrize("how", ["external link", "external storage", "virtual dataset"])
def test_a_file_cannot_make_milkit_read_another(from_spec, tmp_path, how):
    path, other = from_spec("dataset.md"), str(tmp_path / "other.h5")
    with h5py.File(other, "w") as file:
        file["secret"] = np.ones((15, 4))
    with h5py.File(path, "r+") as file:
        del file["instances"]
        if how == "external link":
            file["aside/link"] = h5py.ExternalLink(other, "secret")
            file["instances"] = h5py.SoftLink("/aside/link")
        elif how == "external storage":
            file.create_dataset("instances", (15, 4), "u1", external=[(other, 0, 60)])
        else:
            layout = h5py.VirtualLayout((15, 4), "f8")
            layout[:] = h5py.VirtualSource(other, "secret", (15, 4))
            file.create_virtual_dataset("instances", layout)
    with pytest.raises(milkit.MilkitError, match=how):
        milkit.read(path)


def test_a_filter_that_would_load_a_library_is_refused(from_spec, replace):
    how = {"shape": (15, 4), "dtype": "f4", "compression": 32001, "allow_unknown_filter": True}
    with pytest.raises(milkit.MilkitError, match="filter plugin"):
        milkit.read(replace(from_spec("dataset.md"), "instances", **how))


def test_a_chunk_that_was_never_written_is_not_read_as_zeros(from_spec, replace):
    path = replace(from_spec("dataset.md"), "instances", shape=(15, 4), dtype="f4", chunks=(5, 4))
    with h5py.File(path, "r+") as file:
        file["instances"][:10] = 1
    with pytest.raises(milkit.MilkitError, match="does not store it all"):
        milkit.read(path)


@pytest.mark.skipif(sys.platform != "linux", reason="it needs RLIMIT_AS")
def test_a_6_kb_file_that_declares_800_gb_is_refused_under_a_2_gb_cap(tmp_path):
    for name, chunks in (("flat.h5", None), ("chunked.h5", (1000, 100))):
        with h5py.File(tmp_path / name, "w", libver="v108") as file:
            file.attrs.update(format="milkit.dataset", format_version="1.0")
            file.update(bag_offsets=[0, 10**9], bag_ids=[b"a"])
            file.create_dataset("instances", (10**9, 100), "f8", chunks=chunks)
        assert (tmp_path / name).stat().st_size < 7000
        capped = 'ulimit -v 2000000; OPENBLAS_NUM_THREADS=1 exec "$0" -m milkit info "$1"'
        command = ["bash", "-c", capped, sys.executable, tmp_path / name]
        result = subprocess.run(command, capture_output=True, text=True, timeout=60)
        assert result.returncode == 1
        assert "/instances declares 800.0 GB" in result.stderr


def test_a_compression_bomb_is_refused_unread(from_spec):
    path, layout = from_spec("dataset.md"), h5py.h5p.create(h5py.h5p.DATASET_CREATE)
    layout.set_chunk((2**25,))
    layout.set_deflate(9)
    layout.set_deflate(9)
    with h5py.File(path, "r+") as file:
        space = h5py.h5s.create_simple((2**25,))
        bomb = h5py.h5d.create(file.id, b"instance_ids", h5py.h5t.STD_U8LE, space, layout)
        bomb.write_direct_chunk((0,), zlib.compress(zlib.compress(bytes(2**25))))
    with pytest.raises(milkit.MilkitError, match="limit of 2,000 to 1"):
        milkit.read(path)


def test_many_links_to_one_array_count_against_the_budget(from_spec):
    with h5py.File(path := from_spec("dataset.md"), "r+") as file:
        file["wide"] = np.ones((6, 10_000))
        file.update({f"bag_columns/{n}": file["wide"] for n in range(20)})
    with milkit.use_memory("5MB"), pytest.raises(milkit.MilkitError, match="memory budget"):
        milkit.read(path)


@pytest.mark.parametrize("page", ["dataset.md", "bag.md", "model.md"])
def test_a_newer_minor_version_opens_and_a_newer_major_is_refused_by_name(from_spec, page):
    path, read = from_spec(page), milkit.load_model if page == "model.md" else milkit.read
    with h5py.File(path, "r+") as file:
        file.attrs.update(format_version="1.12", novelty=[1, 2, 3])
        file["novelties/pairs"] = np.zeros(2, "i4,f8")
    read(path)
    for version, message in [("2.0", r"version 2\.0, newer.*Upgrade"), (1.0, "must be text")]:
        with h5py.File(path, "r+") as file:
            file.attrs["format_version"] = version
        with pytest.raises(milkit.MilkitError, match=message):
            read(path)


def test_one_format_is_not_taken_for_another(from_spec):
    with pytest.raises(milkit.MilkitError, match=r"Expected a milkit\.model file"):
        milkit.load_model(from_spec("dataset.md"))
