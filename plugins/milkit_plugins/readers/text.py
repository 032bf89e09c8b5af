"""Opening text in the encodings that spreadsheets and editors save."""

import math
from collections.abc import Iterator
from pathlib import Path

from charset_normalizer import from_bytes

import milkit

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_SAMPLE_BYTES = 2**23
MAX_LINE_LENGTH = 2**28


def read_lines(path: Path) -> Iterator[str]:
    """Yield a file's lines, with their endings."""
    advice = f"{path.name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8."
    # Ids and numbers are not prose, so the library's ranking by language is not used.
    matches = from_bytes(
        _sample(path), cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    match = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
    if match is None:
        raise milkit.MilkitError(advice)
    encoding = "utf_8_sig" if match.encoding == "utf_8" else match.encoding
    try:
        with path.open(encoding=encoding, newline="") as file:
            while line := file.readline(MAX_LINE_LENGTH):
                if len(line) == MAX_LINE_LENGTH:
                    raise milkit.MilkitError(f"A line is limited to {len(line):,} characters.")
                if "\0" in line:
                    raise milkit.MilkitError(advice)
                yield line
    except UnicodeError as error:
        raise milkit.MilkitError(advice) from error


def _sample(path: Path) -> bytes:
    """Return the start of a file, cut at the end of a line so that no character is split."""
    with path.open("rb") as file:
        sample = file.read(_SAMPLE_BYTES)
    end = sample.rfind(b"\n")
    return sample[: end + end % 2] if len(sample) == _SAMPLE_BYTES and end > 0 else sample
