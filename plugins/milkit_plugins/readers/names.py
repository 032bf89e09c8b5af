"""The column names that people use for bags, labels and other things that are not features."""

import re
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

import milkit

# Each list is in order of preference, and spelt as `plain` leaves a name.
BAG = (
    "bag bagid bagname moleculename moleculeid molecule molid compoundid compoundname compound "
    "slideid slidename slide imageid"
).split()
LABEL = "baglabel label labels class classlabel target".split()
ACTIVITY = "activity pic50 pki pkd pec50 pchemblvalue affinity".split()
INSTANCE = (
    "instance instanceid instancename conformationname conformation conformerid conformer "
    "patchid tileid"
).split()
ROW_ID = "id name sampleid sample title".split()
SMILES = "smiles canonicalsmiles isomericsmiles".split()
KNOWN = frozenset([*BAG, *LABEL, *INSTANCE, *SMILES, "id", "name"])

_NOT_FEATURES = re.compile(
    r"|index|idx|row|rowid|rownames?|rownumber|unnamed\d+|level0|patient|patientid|case|caseid"
    r"|subject|scaffold|fold|split|instancelabel|coords?[xyz]|[xyz]coord"
)
_ENDS_IN_ID = re.compile(r"(?:[\W_][iI][dD]|[a-z]I[dD])$")
_PREFIXES = ("bag", "instance", "feature")


def plain(name: str) -> str:
    """Drop a name's case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def split_prefix(name: str) -> tuple[str | None, str]:
    """Return the role that a name such as ``bag:age`` declares, if any, and the rest."""
    prefix, colon, rest = name.partition(":")
    return (prefix, rest) if colon and prefix in _PREFIXES else (None, name)


def is_bookkeeping(name: str) -> bool:
    """Say whether a column's name marks it as an id, an index, a label or a coordinate."""
    key = plain(name)
    return key in KNOWN or bool(_NOT_FEATURES.fullmatch(key) or _ENDS_IN_ID.search(name))


def set_aside(name: str) -> str:
    """Head a column that its format declares is no feature, leaving a name that gives a role."""
    return name if is_bookkeeping(name) or plain(name).endswith("bagid") else f"bag:{name}"


def first_named(names: Sequence[str], wanted: Iterable[str], among: Iterable[int]) -> int | None:
    """Return the column, of those `among`, that has the most preferred of the `wanted` names."""
    columns = {plain(names[c]): c for c in reversed(list(among)) if not split_prefix(names[c])[0]}
    return next((columns[name] for name in wanted if name in columns), None)


def lookup(names: Sequence[str], asked: str | int) -> int | None:
    """Return the column that the user means by a name, in any case, or by a position from 1."""
    bare, text = [split_prefix(name)[1] for name in names], str(asked).strip()
    if isinstance(asked, str):
        if asked in bare:
            return bare.index(asked)
        if plain(text) and plain(text) in (keys := list(map(plain, bare))):
            return keys.index(plain(text))
    if re.fullmatch(r"-?[0-9]{1,9}", text) and 0 < abs(position := int(text)) <= len(names):
        return position - 1 if position > 0 else len(names) + position
    return None


def require(names: Sequence[str], asked: str | int) -> int:
    """Look up a column, or say which there are."""
    if (column := lookup(names, asked)) is not None:
        return column
    nearest = get_close_matches(str(asked), names, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    raise milkit.MilkitError(
        f"There is no column {str(asked)!r}.{hint} The {len(names)} columns are {quoted(names)}."
    )


def asked_columns(
    names: Sequence[str], options: milkit.ReadOptions
) -> tuple[int | None, int | None]:
    """Return the columns that the user gave for the bags and for the labels."""
    bag, label = (
        None if asked is None else require(names, asked)
        for asked in (options.bag_column, options.label_column)
    )
    if bag is not None and bag == label:
        raise milkit.MilkitError(f"Column {names[bag]!r} cannot hold both the bags and the labels.")
    return bag, label


def quoted(names: Sequence[str], limit: int = 8) -> str:
    """Quote the first few names."""
    return ", ".join(map(repr, names[:limit])) + (", ..." if len(names) > limit else "")
