"""The Bag file, as formats/bag.md specifies it."""

from os import PathLike
from pathlib import Path

from milkit.data.dataset import Bag, Dataset
from milkit.memory import require_memory
from milkit.storage import guard
from milkit.storage.dataset_file import (
    bytes_beside_instances,
    read_instance_details,
    write_instance_entries,
)
from milkit.storage.writing import create_file, write_attribute


def save_bag(bag: Bag, path: str | PathLike[str]) -> None:
    """Write a Bag file."""
    checked = Dataset.from_bags([bag], allow_missing=True)[0]
    with create_file(path, guard.BAG) as file:
        write_attribute(file, "bag_id", checked.bag_id)
        write_attribute(file, "label", checked.label)
        write_instance_entries(file, checked)


def load_bag(path: str | PathLike[str]) -> Dataset:
    """Read a Bag file, as a Dataset of one bag."""
    with guard.open_hdf5(path, guard.BAG) as file:
        require_memory(bytes_beside_instances(file), "Holding its ids and columns")
        instances = guard.read_array(file, "instances")
        bag_id, label = guard.read_attribute(file, "bag_id"), guard.read_attribute(file, "label")
        return Dataset(
            instances,
            [0, len(instances)],
            None if label is None else [label],
            bag_ids=[Path(path).stem if bag_id is None else bag_id],
            allow_missing=True,
            **read_instance_details(file),
        )
