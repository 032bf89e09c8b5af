"""The syntax of Weka's ARFF: quoting, attribute declarations, and dense and sparse rows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import milkit

_TOKEN = re.compile(
    r"""[\s,]*+(?:"((?:[^"\\]++|\\.)*+)"|'((?:[^'\\]++|\\.)*+)'|([{}]|[^\s,{}%'"]++)|%.*|\Z)""",
    re.DOTALL,
)
_NOT_PLAIN = re.compile(r"""[\s{}%'"]|,,|^,|,$""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_KINDS = {"integer": "numeric", "real": "numeric", "date": "string"}


class Quoted(str):
    """A value that was in quotes, so that even ``?`` and ``{`` are text."""


@dataclass
class Attribute:
    """A declared column: "numeric", "string", "nominal" with `levels`, or "relational"."""

    name: str
    kind: str
    levels: list[str] = field(default_factory=list)
    inner: list["Attribute"] = field(default_factory=list)


def is_symbol(token: str, symbol: str) -> bool:
    """Say whether a token is this piece of syntax, rather than text that looks like it."""
    return token == symbol and not isinstance(token, Quoted)


def tokens(line: str) -> list[str]:
    """Split a line at commas and spaces, dropping a comment."""
    found: list[str] = []
    position = 0
    while match := _TOKEN.match(line, position):
        if match.lastindex is None:
            return found
        text, position = match[match.lastindex], match.end()
        found.append(text if match.lastindex == 3 else Quoted(_unescaped(text)))
    raise milkit.MilkitError(f"a quote is never closed: {line[position : position + 30]!r}")


def quote(text: str) -> str:
    """Write text as one token."""
    escaped = re.sub(r"""[\\'"%]""", r"\\\g<0>", text)
    for letter, character in _ESCAPES.items():
        escaped = escaped.replace(character, f"\\{letter}")
    return f"'{escaped}'"


def _unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), text)


def read_header(lines: Iterator[tuple[int, str]]) -> list[Attribute]:
    """Consume numbered lines up to ``@data``, and return the attributes."""
    outer: list[Attribute] = []
    current = outer
    for number, line in lines:
        try:
            keyword, *rest = tokens(line) or ["@relation"]
            match keyword.lower():
                case "@relation":
                    pass
                case "@attribute":
                    current.append(_attribute(rest))
                    if current[-1].kind == "relational":
                        if current is not outer:
                            raise milkit.MilkitError("bags cannot hold other bags")
                        current = current[-1].inner
                case "@end" if current is not outer and current:
                    current = outer
                case "@data" if current is outer and outer:
                    return outer
                case _:
                    expected = "@data" if current is outer else "@end"
                    raise milkit.MilkitError(
                        f"expected @attribute or, after one, {expected}, not {keyword[:30]!r}"
                    )
        except milkit.MilkitError as error:
            raise milkit.MilkitError(f"Line {number}: {error}.") from None
    raise milkit.MilkitError("It has no @data line, so it is not ARFF, or it is cut short.")


def _attribute(words: list[str]) -> Attribute:
    if len(words) < 2:
        raise milkit.MilkitError("an attribute needs a name and a type")
    name, kind = str(words[0]), _KINDS.get(words[1].lower(), words[1].lower())
    if is_symbol(words[1], "{") and is_symbol(words[-1], "}") and len(words) > 3:
        return Attribute(name, "nominal", [str(level) for level in words[2:-1]])
    if kind not in ("numeric", "string", "relational"):
        raise milkit.MilkitError(f"the type of {name!r} is not numeric, string, date or {{a,b}}")
    return Attribute(name, kind)


def row_values(line: str, attributes: list[Attribute]) -> list[str] | None:
    """Return one value for each attribute, or None for a blank line or a comment."""
    values = tokens(line) if _NOT_PLAIN.search(line) or not line else line.split(",")
    if not values:
        return None
    if len(values) > 3 and is_symbol(values[-3], "{") and is_symbol(values[-1], "}"):
        if values[-2] not in ("1", "1.0"):
            raise milkit.MilkitError(f"its weight is {values[-2]}, but milkit has no weights")
        values = values[:-3]
    if is_symbol(values[0], "{"):
        return _dense(values, attributes)
    if len(values) != len(attributes):
        raise milkit.MilkitError(f"{len(values)} values for {len(attributes)} attributes")
    return values


def _dense(sparse: list[str], attributes: list[Attribute]) -> list[str]:
    """A value that a sparse row leaves out is 0 or, if it is nominal, the first declared."""
    if not is_symbol(sparse[-1], "}") or len(sparse) % 2:
        raise milkit.MilkitError("a sparse row must be {index value, index value}")
    values = [
        "0" if a.kind == "numeric" else Quoted(a.levels[0]) if a.levels else "?" for a in attributes
    ]
    previous = -1
    for index, value in zip(sparse[1:-1:2], sparse[2:-1:2], strict=True):
        if not re.fullmatch("[0-9]{1,9}", index) or not previous < int(index) < len(values):
            raise milkit.MilkitError(f"the sparse index {index[:20]!r} is out of order or range")
        previous = int(index)
        values[previous] = value
    return values
