"""The data sets that ``example:NAME`` stands for."""

from pathlib import Path

from milkit.data.dataset import Dataset
from milkit.data.generators import GENERATORS
from milkit.errors import unknown
from milkit.storage.dataset_file import load_dataset

EXAMPLE_PREFIX = "example:"


def load_example(name: str) -> Dataset:
    """Return Musk1, whose credit is in musk1.LICENSE, or a generated set at its defaults."""
    if name == "musk1":
        return load_dataset(Path(__file__).with_name("musk1.h5"))
    if name not in GENERATORS:
        raise unknown("example", name, ["musk1", *GENERATORS])
    return GENERATORS[name]().generate()
