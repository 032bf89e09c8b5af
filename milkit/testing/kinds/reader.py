"""The laws of a reader. Whether it reads a good file rightly is for its own tests to say."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from hypothesis import strategies as st

from milkit.data.dataset import Dataset
from milkit.data.reading import Reader, ReadOptions
from milkit.errors import MilkitError
from milkit.testing.laws import Case, Law, require

_CONTENTS = st.binary(max_size=40) | st.text('01.,;\t\n "ab[]{}', max_size=40).map(str.encode)


def answers_for_any_path(reader: Reader, content: bytes) -> None:
    """`accepts` answers for any file or folder, and leaves unknown files to other readers."""
    with _file(".unheard-of", content) as path:
        reader.accepts(path.parent)
        require(not reader.accepts(path), f"It accepts {path.name}, and so would take any file.")


def refuses_plainly(reader: Reader, content: bytes) -> None:
    """Any file gives a Dataset or a MilkitError."""
    for suffix in reader.suffixes or ("",):
        with _file(suffix, content) as path, suppress(MilkitError, OSError):
            if reader.accepts(path):
                data = reader(path, ReadOptions())
                require(isinstance(data, Dataset), f"It returned {data!r}.")


@contextmanager
def _file(suffix: str, content: bytes) -> Iterator[Path]:
    with TemporaryDirectory() as folder:
        path = Path(folder, f"example{suffix}")
        path.write_bytes(content)
        yield path


def _examples(reader: Reader) -> list[Case]:
    return [{"content": _CONTENTS}]


LAWS = [Law(test, _examples) for test in (answers_for_any_path, refuses_plainly)]
