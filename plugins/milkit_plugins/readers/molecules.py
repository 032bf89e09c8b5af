"""The reader that turns molecules into bags of conformers."""

from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

import milkit
from milkit.typing import Count, Floats
from milkit_plugins.readers import names, sheet
from milkit_plugins.readers.assembly import with_decimal_points
from milkit_plugins.readers.cells import is_figure
from milkit_plugins.readers.grid import Grid
from milkit_plugins.readers.molecule_files import open_sdf, open_smi

Family = Literal["shape", "usrcat", "autocorr", "whim", "rdf", "morse"]

_SDF_SUFFIXES = (".sdf", ".sd", ".mol")
_MAX_SEED = 10**6


class _Molecule(NamedTuple):
    smiles: str
    scaffold: str
    descriptors: list[Floats]
    structures: list[str]


@dataclass
class MoleculeReader(milkit.Reader):
    """Molecules as bags of conformers: an SDF, a .smi file, or a table with a SMILES column.

    Records with 3D coordinates are taken as they are. Conformers are generated for the rest.

    Parameters
    ----------
    conformers
        How many to generate for a molecule, before near copies are dropped.
    seed
        The seed of that generation.
    descriptors
        The families of RDKit's 3D descriptors that become the features.
    """

    name = "molecules"
    suffixes = (*_SDF_SUFFIXES, ".smi")
    has_columns = True

    conformers: Count = 10
    seed: int = 0
    descriptors: tuple[Family, ...] = ("shape", "usrcat", "autocorr")

    def accepts(self, path: Path) -> bool:
        if path.suffix.lower() not in sheet.SUFFIXES or not path.is_file():
            return super().accepts(path)
        try:
            titles = sheet.open_sheet(path, milkit.ReadOptions()).names
        except milkit.MilkitError:
            return False
        return names.first_named(titles, names.SMILES, range(len(titles))) is not None

    def __call__(self, path: Path, options: milkit.ReadOptions) -> milkit.Dataset:
        _require_rdkit()
        from rdkit import rdBase

        if not 0 <= self.seed <= _MAX_SEED:
            raise milkit.MilkitError(f"The conformer seed must be from 0 to {_MAX_SEED:,}.")
        grid, structure = _open(path, options)
        numbered = [(n, cells[structure], [*map(grid.text, cells)]) for n, cells in grid.rows]
        bag, label = _roles(grid, structure, options)
        is_sdf = path.suffix.lower() in _SDF_SUFFIXES
        with rdBase.BlockLogs(), milkit.progress("Describing molecules", len(numbered)) as advance:
            build = partial(self._build, is_sdf=is_sdf, advance=advance)
            built = milkit.map_threads(build, [text for _, text, _ in numbered])
        found = []
        for (number, _, cells), molecule in zip(numbered, built, strict=True):
            place = f"{'record' if is_sdf else 'row'} {number}"
            name = "" if bag is None else cells[bag]
            if isinstance(molecule, str):
                where = f"{place}, {name!r}" if name else place
                options.report_bad("Molecules that failed", f"{where}: {molecule}")
            else:
                found.append((name or molecule.smiles, cells, molecule))
        if not found:
            raise milkit.MilkitError("None of its molecules can be used.")
        return self._as_bags(found, grid, label, {structure, bag, label}, options)

    def write(self, data: milkit.Dataset, path: Path) -> None:
        _require_rdkit()
        from rdkit import Chem

        if "structure" not in data.instance_columns or path.suffix.lower() == ".smi":
            raise milkit.MilkitError("Only data read from molecules can be written, and as .sdf.")
        rows = data.as_table()
        columns = {"conformer": rows.instance_ids, "label": rows.labels, **rows.bag_columns}
        with Chem.SDWriter(str(path)) as writer:
            for row, structure in enumerate(data.instance_columns["structure"]):
                if (molecule := Chem.MolFromSmiles(str(structure))) is None:
                    raise milkit.MilkitError(f"Bag {rows.bag_ids[row]!r} has an invalid structure.")
                molecule.ClearProp("_CXSMILES_Data")
                molecule.SetProp("_Name", rows.bag_ids[row])
                for name, values in columns.items():
                    if values is not None:
                        molecule.SetProp(name, str(values[row]))
                writer.write(molecule)

    def _build(self, text: str, is_sdf: bool, advance: Any) -> _Molecule | str:
        """Return a molecule's conformers, described, or the reason why there are none."""
        from rdkit import Chem

        from milkit_plugins.readers import conformers

        try:
            if is_sdf:
                molecule = Chem.MolFromMolBlock(text, sanitize=False)
            else:
                molecule = Chem.MolFromSmiles(text.strip(), sanitize=False)
            if molecule is None:
                return "it is not a valid " + ("record" if is_sdf else f"SMILES: {text[:60]!r}")
            molecule = conformers.parent_of(molecule)
            smiles, scaffold = Chem.MolToSmiles(molecule), conformers.scaffold_of(molecule)
            if not conformers.has_shape(molecule):
                molecule = conformers.embedded(molecule, self.conformers, self.seed)
            shapes = conformers.each_conformer(molecule)
            descriptors = [conformers.describe(shape, self.descriptors) for shape in shapes]
            return _Molecule(smiles, scaffold, descriptors, [*map(conformers.structure_of, shapes)])
        except (ValueError, RuntimeError) as error:
            return " ".join(str(error).split())[:200]
        finally:
            advance(1)

    def _as_bags(
        self,
        found: list[tuple[str, list[str], _Molecule]],
        grid: Grid,
        label: int | None,
        used: set[int | None],
        options: milkit.ReadOptions,
    ) -> milkit.Dataset:
        from milkit_plugins.readers.conformers import descriptor_names

        rows = [entry for entry in found for _ in entry[2].structures]
        firsts: dict[str, _Molecule] = {}
        counts: dict[str, int] = {}
        instance_ids = []
        for name, _, molecule in rows:
            if firsts.setdefault(name, molecule).scaffold != molecule.scaffold:
                kind = "Different molecules share a name. Name them apart, or give --bag-column."
                options.report(kind, f"{name!r}: {molecule.smiles}")
                firsts[name] = molecule
            counts[name] = counts.get(name, 0) + 1
            instance_ids.append(f"{name}#{counts[name]}")
        columns = {
            "smiles": [firsts[name].smiles for name, _, _ in rows],
            "scaffold": [firsts[name].scaffold for name, _, _ in rows],
        }
        for column, title in enumerate(grid.names):
            values = [cells[column] for _, cells, _ in rows]
            if column not in used and title and any(values):
                columns[title] = values
        labels = None if label is None else [cells[label] for _, cells, _ in rows]
        settings = f"conformers={self.conformers},seed={self.seed}"
        return milkit.group_rows(
            np.array([values for _, _, molecule in found for values in molecule.descriptors]),
            [name for name, _, _ in rows],
            labels and with_decimal_points(labels, grid),
            options,
            instance_ids=instance_ids,
            columns=columns,
            instance_columns={"structure": [text for *_, m in found for text in m.structures]},
            feature_names=descriptor_names(self.descriptors),
            reader=f"{self.name}:{settings},descriptors={'+'.join(self.descriptors)}",
        )


def _require_rdkit() -> None:
    if find_spec("rdkit") is None:
        raise milkit.MilkitError(
            "Reading molecules needs the 'chem' extra (RDKit). "
            'In milkit\'s source folder, run: pip install ".[chem]"'
        )


def _open(path: Path, options: milkit.ReadOptions) -> tuple[Grid, int]:
    """Return the file as a grid, and the column that holds the structures."""
    if path.suffix.lower() in _SDF_SUFFIXES:
        return open_sdf(path), 0
    grid = open_smi(path) if path.suffix.lower() == ".smi" else sheet.open_sheet(path, options)
    column = names.first_named(grid.names, names.SMILES, range(len(grid.names)))
    if column is None:
        raise milkit.MilkitError(f"No column is headed 'smiles': {names.quoted(grid.names)}.")
    return grid, column


def _roles(
    grid: Grid, structure: int, options: milkit.ReadOptions
) -> tuple[int | None, int | None]:
    """Return the columns of the molecules' names and of their labels."""
    titles = grid.names
    bag, label = names.asked_columns(titles, options)
    rest = [c for c in range(len(titles)) if c not in (structure, bag, label)]
    if bag is None:
        wanted = [*names.BAG, "moleculechemblid", "chemblid", *names.ROW_ID[:-1]]
        bag = names.first_named(titles, wanted, rest) if grid.bag is None else grid.bag
    if label is None:
        label = names.first_named(titles, [*names.LABEL, *names.ACTIVITY], rest)
    rest = [c for c in rest if c not in (bag, label) and not names.is_bookkeeping(titles[c])]
    numeric = [titles[c] for c in rest if any(map(is_figure, grid.sampled(c)))]
    if numeric and options.like is None:
        options.report(
            f"The features are computed from the structures, and {names.quoted(numeric)} is only "
            "kept beside them. --label-column makes one the label; --reader table makes a "
            "table's own columns the features.",
            fatal=False,
        )
    return bag, label
