"""From a file's rows, in any order and with a label on each, to bags."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from milkit.data.dataset import Dataset
from milkit.data.labels import highest_label, is_missing, label_key, parse_labels
from milkit.data.read_options import ReadOptions
from milkit.errors import MilkitError, listing
from milkit.typing import Array, Floats, Ints

# Rows are put in order this share of the columns at a time, so that no second matrix is needed.
_REORDERING_STEPS = 8


def group_rows(
    instances: Floats,
    bags: Sequence[str] | None,
    labels: Sequence[str] | None,
    options: ReadOptions,
    *,
    instance_ids: Sequence[str] | None = None,
    columns: Mapping[str, Sequence[str]] | None = None,
    instance_columns: Mapping[str, Sequence[str]] | None = None,
    **details: Any,
) -> Dataset:
    """Make a Dataset of rows that a reader found. Faulty labels are reported to `options`.

    Parameters
    ----------
    instances : (N, D)
        The Dataset takes this array over, and reorders it in place.
    bags, labels, instance_ids : N cells of text each
        Bags keep the order in which they first appear. Without `bags`, each row is a bag.
    columns, instance_columns : N cells of text each, by name
        Each of `columns` becomes a bag column if it is constant within every bag. Cells become
        numbers where that keeps their spelling. ``name[0]``, ``name[1]``... become one matrix.
    details
        Further keywords of `Dataset`, such as ``feature_names``.
    """
    if len(instances) == 0:
        raise MilkitError("It has no rows of data.")
    bags = [str(row) for row in range(len(instances))] if bags is None else bags
    numbers = {bag: number for number, bag in enumerate(dict.fromkeys(bags))}
    owners = np.fromiter(map(numbers.__getitem__, bags), np.int64, len(bags))
    order = np.argsort(owners, kind="stable")
    if (owners[1:] < owners[:-1]).any():
        step = -(-instances.shape[1] // _REORDERING_STEPS)
        for start in range(0, instances.shape[1], step):
            instances[:, start : start + step] = instances[order, start : start + step]
    data = Dataset(
        instances,
        np.r_[0, np.cumsum(np.bincount(owners))],
        bag_ids=list(numbers),
        instance_ids=None if instance_ids is None else np.array(instance_ids, object)[order],
        instance_columns=_as_arrays(instance_columns or {}, order),
        allow_missing=True,
        **details,
    )
    add_columns(data, _as_arrays(columns or {}, order), options)
    if labels is None or options.labels is not None:
        return data
    return _labelled(data, list(dict.fromkeys(zip(bags, labels, strict=True))), options)


def add_columns(data: Dataset, columns: Mapping[str, Array], options: ReadOptions) -> None:
    """Give `data` columns with a value an instance: as bag columns, where they are constant."""
    for name, values in columns.items():
        firsts = values[data.bag_offsets[:-1]]
        spread = np.repeat(firsts, data.bag_sizes, axis=0)
        differing = np.nonzero((values != spread) & ((values == values) | (spread == spread)))[0]
        if len(differing) == 0:
            data.bag_columns = data.bag_columns | {name: firsts}
            continue
        data.instance_columns = data.instance_columns | {name: values}
        if name.casefold() == (options.group_by or "").casefold():
            for bag in data.bag_ids[np.unique(data.bags_of(differing))]:
                options.report(f"Bags that span several values of {name!r}", f"bag {bag!r}")


def _as_arrays(columns: Mapping[str, Sequence[str]], order: Ints) -> dict[str, Array]:
    arrays = {name: _typed(cells)[order] for name, cells in columns.items()}
    for stem in [name.removesuffix("[0]") for name in arrays if name.endswith("[0]")]:
        parts = [name for k in range(len(arrays)) if (name := f"{stem}[{k}]") in arrays]
        if stem not in arrays and all(arrays[name].dtype != object for name in parts):
            arrays[stem] = np.column_stack([arrays.pop(name) for name in parts])
    return arrays


def _typed(cells: Sequence[str]) -> Array:
    for kind in (int, float):
        with suppress(ValueError, OverflowError):
            if all(str(kind(cell)) == cell for cell in dict.fromkeys(cells)):
                return np.fromiter(map(kind, cells), kind, len(cells))
    return np.array(cells, object)


def _labelled(data: Dataset, pairs: list[tuple[str, str]], options: ReadOptions) -> Dataset:
    """Settle one label a bag from its distinct (bag, cell) pairs, leaving out bags without one."""
    pairs = [(bag, cell) for bag, cell in pairs if not is_missing(cell)]
    if not pairs:
        return data
    words = _words_among_numbers({cell for _, cell in pairs}, options)
    unreadable = {bag: cell for bag, cell in pairs if cell in words}
    pairs = [(bag, cell) for bag, cell in pairs if bag not in unreadable]
    parsed = parse_labels([cell for _, cell in pairs])
    found: dict[str, dict[Any, None]] = {}
    for (bag, _), label in zip(pairs, parsed.tolist(), strict=True):
        found.setdefault(bag, {})[label] = None
    classes, chosen, faults = set(parsed.tolist()), {}, []
    for bag in data.bag_ids:
        own = list(found.get(bag, ()))
        if len(own) > 1 and options.mixed_labels:
            own = [highest_label(own, classes, options.mixed_labels)]
        if len(own) == 1:
            chosen[bag] = own[0]
        elif bag in unreadable:
            advice = "Write numbers; or, if they are classes, give --task classification"
            faults.append(("Censored or non-numeric labels", bag, [unreadable[bag]], advice))
        elif own:
            advice = "Give --mixed-labels max to take each bag's maximum"
            faults.append(("Bags whose rows have different labels", bag, own, advice))
        else:
            faults.append(("Bags without a label", bag, [], "Label them"))
    if faults and options.like is not None:
        bad = listing(bag for _, bag, _, _ in faults)
        options.report(f"The labels are not used, since bag {bad} has no clear one.", fatal=False)
        return data
    for what, bag, cells, advice in faults:
        options.report_bad(what, f"bag {bag!r}: {listing(cells)}".removesuffix(": "), advice)
    if not chosen:
        raise MilkitError("No bag has a usable label.")
    if faults:
        data = data[np.array([bag in chosen for bag in data.bag_ids])]
    return data.with_labels(np.array(list(chosen.values()), parsed.dtype))


def _words_among_numbers(cells: set[str], options: ReadOptions) -> set[str]:
    """Return the cells, such as ``<5``, that would turn a column of measurements into classes."""
    keys = {cell: label_key(cell) for cell in cells}
    words = {cell for cell, key in keys.items() if isinstance(key, str)}
    numbers = {key for key in keys.values() if isinstance(key, float)}
    if options.task is not None:
        return words if options.task == "regression" else set()
    spelt_oddly = {cell for cell in words if isinstance(label_key(cell.strip("<>≤≥=~% ")), float)}
    measured = len(numbers) > 2 or not all(map(float.is_integer, numbers))
    return words if measured else spelt_oddly if numbers else set()
