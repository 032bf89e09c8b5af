"""Readers of clean CSV, C4.5, ARFF and MATLAB files."""

import csv

csv.field_size_limit(2**30)
from dataclasses import dataclass

import numpy as np

import milkit
from milkit.data.labels import parse_labels


def _bags(x, ids, labels, **details):
    index = {}
    bags = np.array([index.setdefault(i, len(index)) for i in ids])
    order = np.argsort(bags, kind="stable")
    offsets = np.r_[0, np.cumsum(np.bincount(bags))]
    y = parse_labels([str(v) for v in labels])[order]
    y = y[offsets[:-1]] if y.dtype == object else np.maximum.reduceat(y, offsets[:-1])
    return milkit.Dataset(np.array(x, float)[order], offsets, y, bag_ids=list(index), **details)


@dataclass
class First(milkit.Reader):
    """Clean CSV, C4.5, ARFF and MATLAB files."""

    name = "first"
    suffixes = (".csv", ".data", ".arff", ".mat")

    def __call__(self, path, options):
        if path.suffix == ".mat":
            from scipy.io import loadmat

            m = loadmat(path)
            if "features" in m:
                y = m["labels"]
                y = y.toarray() if hasattr(y, "toarray") else y
                return _bags(m["features"].toarray(), m["bag_ids"].ravel().astype(int), y.ravel().astype(int))
            x = m["x"][0, 0]
            ids = [str(i).strip() for i in x["ident"][0, 0]["milbag"].ravel()]
            return _bags(x["data"], ids, x["nlab"].ravel().astype(int) - 1)
        lines = path.read_text().splitlines()
        if path.suffix == ".arff":
            rows = list(csv.reader(r for r in lines if r.strip() and r.strip()[0] not in "@%"))
            flat = [(r[0], r[2], i.split(",")) for r in rows for i in r[1].split("\\n")]
            return _bags([f[2] for f in flat], [f[0] for f in flat], [f[1] for f in flat])
        rows = list(csv.reader(lines))
        if path.suffix == ".data":
            return _bags([r[2:-1] for r in rows], [r[0] for r in rows], [r[-1].rstrip(".") for r in rows])
        if "label" not in rows[0]:
            return _bags([r[2:] for r in rows], [r[1] for r in rows], [r[0] for r in rows])
        head, cells = rows[0], np.array(rows[1:], object)
        keep = [i for i, h in enumerate(head) if h not in ("bag", "label")]
        ids = cells[:, head.index("bag")] if "bag" in head else range(len(cells))
        return _bags(cells[:, keep], ids, cells[:, head.index("label")], feature_names=[head[i] for i in keep])
