"""From SMILES to scaffold cross-validation and ranked molecules, on a real activity set.

    python benchmarks/molecules.py [--algo emdd --algo auto] [--keep FILE.h5]

The set is ChEMBL assay CHEMBL2321810 from RDKit's Contrib/FreeWilson. It needs the chem extra.
"""

import argparse
from pathlib import Path

import numpy as np
from common import print_machine, print_table
from rdkit import RDConfig
from scipy.stats import spearmanr

import milkit
from milkit.cli.reading import Reading
from milkit.evaluation.folds import make_folds
from milkit.predictions import Predictions

SOURCE = Path(RDConfig.RDContribDir) / "FreeWilson" / "data"
FOLDS = 5
SHOWN = 5
TOP = 20


def read_molecules(kept):
    if kept and kept.exists():
        return milkit.read(kept)
    reading = Reading({"labels": SOURCE / "CHEMBL2321810_act.csv"})
    data = reading.read(SOURCE / "CHEMBL2321810.smi")
    if kept:
        data.save(kept)
    return data


def score_row(name, data, folds, predictions):
    """Summarise each fold's predictions of its held-out scaffolds."""
    pairs = [(data.y[test], found) for (_, test), found in zip(folds, predictions, strict=True)]
    errors = [np.sqrt(np.mean((actual - found) ** 2)) for actual, found in pairs]
    ranks = [spearmanr(actual, found).statistic for actual, found in pairs if np.ptp(found)]
    # With all predictions tied, the expected activity of any choice is the fold's mean.
    best = [a[np.argsort(-f)[:TOP]].mean() if np.ptp(f) else a.mean() for a, f in pairs]
    spread = [
        f"{np.mean(v):.2f} ± {np.std(v, ddof=1):.2f}" if v else "-" for v in (errors, ranks, best)
    ]
    return [name, *spread]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--algo", action="append", help="default: emdd and auto")
    parser.add_argument("--keep", type=Path, help="save the conformers here, or reuse them")
    arguments = parser.parse_args()
    print_machine()
    data = read_molecules(arguments.keep)
    print(f"{data}, {len(set(data.bag_columns['scaffold']))} scaffolds")
    folds = make_folds(data, FOLDS, group_by="scaffold")
    names, tables = arguments.algo or ["emdd", "auto"], []

    def rows():
        means = [np.full(len(test), data.y[train].mean()) for train, test in folds]
        yield score_row("Training mean", data, folds, means)
        for name in names:
            model = milkit.create(name, random_state=0, n_jobs=-1)
            tables[:] = [
                Predictions.of(model.fit(data[train]), data[test]).bag_table()
                for train, test in folds
            ]
            yield score_row(f"`{name}`", data, folds, [table["prediction"] for table in tables])

    header = ["Predictor", "RMSE", "Spearman", f"Mean activity of the top {TOP}"]
    print_table(f"{FOLDS} folds of whole scaffolds", header, rows())
    table, measured = tables[0], data.y[folds[0][1]]
    ranked = (
        [table["bag"][i], f"{table['prediction'][i]:.2f}", measured[i], table["key_instance"][i]]
        for i in np.argsort(-table["prediction"])[:SHOWN]
    )
    header = ["Molecule", "Predicted", "Measured", "Best conformer"]
    print_table(f"The first fold's unseen molecules, as `{names[-1]}` ranks them", header, ranked)


if __name__ == "__main__":
    main()
