"""Readers of the files that users bring."""

from milkit_plugins.readers.arff import ArffReader
from milkit_plugins.readers.arrays import NumpyReader, SlideReader
from milkit_plugins.readers.c45 import C45Reader
from milkit_plugins.readers.folder import FolderReader
from milkit_plugins.readers.matlab import MatlabReader
from milkit_plugins.readers.molecules import MoleculeReader
from milkit_plugins.readers.table import TableReader

__all__ = [
    "ArffReader",
    "C45Reader",
    "FolderReader",
    "MatlabReader",
    "MoleculeReader",
    "NumpyReader",
    "SlideReader",
    "TableReader",
]
