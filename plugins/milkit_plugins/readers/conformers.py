"""The chemistry: a molecule's conformers, their 3D descriptors, and its scaffold. Needs RDKit."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from rdkit import Chem
from rdkit.Chem import rdDistGeom, rdMolDescriptors
from rdkit.Chem.Scaffolds import MurckoScaffold

import milkit
from milkit.typing import Floats

MIN_ATOMS, MAX_ATOMS = 3, 120

_SAME_SHAPE_ANGSTROMS = 0.5
_DECIMALS = 3
_SHAPE = (
    "PMI1 PMI2 PMI3 NPR1 NPR2 RadiusOfGyration InertialShapeFactor Eccentricity Asphericity "
    "SpherocityIndex PBF"
).split()
# USRCAT: three moments of the distances from four reference points to five kinds of atom.
_USRCAT = [
    f"{atoms}_{point}_{moment}"
    for atoms in ("all", "hydrophobic", "aromatic", "acceptor", "donor")
    for point in ("ctd", "cst", "fct", "ftf")
    for moment in ("mean", "spread", "skew")
]
_VECTORS = {
    "usrcat": (rdMolDescriptors.GetUSRCAT, _USRCAT),
    "autocorr": (rdMolDescriptors.CalcAUTOCORR3D, range(1, 81)),
    "whim": (rdMolDescriptors.CalcWHIM, range(1, 115)),
    "rdf": (rdMolDescriptors.CalcRDF, range(1, 211)),
    "morse": (rdMolDescriptors.CalcMORSE, range(1, 225)),
}


def descriptor_names(families: Sequence[str]) -> list[str]:
    """Name the features that `describe` computes."""
    return [
        f"{family}_{part}"
        for family in families
        for part in (_SHAPE if family == "shape" else _VECTORS[family][1])
    ]


def parent_of(molecule: Any) -> Any:
    """Return the largest fragment without hydrogens, so that salts and solvents do not count."""
    if problems := Chem.DetectChemistryProblems(molecule):
        raise milkit.MilkitError(problems[0].Message())
    Chem.SanitizeMol(molecule)
    if has_shape(molecule):
        Chem.AssignStereochemistryFrom3D(molecule)
    fragments = [Chem.RemoveAllHs(part) for part in Chem.GetMolFrags(molecule, asMols=True)]
    parent = max(fragments, key=lambda m: (m.GetNumAtoms(), Chem.MolToSmiles(m)), default=molecule)
    if not MIN_ATOMS <= (atoms := parent.GetNumAtoms()) <= MAX_ATOMS:
        raise milkit.MilkitError(f"it needs {MIN_ATOMS} to {MAX_ATOMS} heavy atoms, not {atoms}")
    return parent


def has_shape(molecule: Any) -> bool:
    """Say whether a molecule comes with 3D coordinates, as a drawing does not."""
    return bool(molecule.GetNumConformers() and molecule.GetConformer().Is3D())


def embedded(molecule: Any, count: int, seed: int) -> Any:
    """Return the molecule with up to `count` distinct conformers, made by ETKDG version 3."""
    # Going through canonical SMILES makes the result independent of how the atoms were ordered.
    canonical = Chem.MolFromSmiles(Chem.MolToSmiles(molecule))
    if canonical is None:
        raise milkit.MilkitError("RDKit cannot standardise it")
    whole = Chem.AddHs(canonical)
    settings = rdDistGeom.ETKDGv3()
    settings.randomSeed = seed + 1  # RDKit multiplies it, so 0 would give one conformer many times
    settings.pruneRmsThresh = _SAME_SHAPE_ANGSTROMS
    settings.maxIterations = 20
    for settings.useRandomCoords in (False, True):
        if len(rdDistGeom.EmbedMultipleConfs(whole, count, settings)):
            return Chem.RemoveAllHs(whole)
    raise milkit.MilkitError("no conformer satisfies its geometry")


def each_conformer(molecule: Any) -> list[Any]:
    """Split a molecule into copies that have one conformer each, as `structure_of` keeps it."""
    copies = [Chem.Mol(molecule, False, c.GetId()) for c in molecule.GetConformers()]
    for copy in copies:
        copy.ClearComputedProps(includeRings=False)
        shape = copy.GetConformer()
        shape.SetPositions(shape.GetPositions().round(_DECIMALS) + 0.0)
    return copies


def describe(conformer: Any, families: Sequence[str]) -> Floats:
    """Compute descriptors, none of which depends on position or orientation."""
    values: list[float] = []
    for family in families:
        if family == "shape":
            values += [getattr(rdMolDescriptors, f"Calc{name}")(conformer) for name in _SHAPE]
        else:
            # The skew of two atoms is rounding noise, which standardising would magnify.
            values += np.round(_VECTORS[family][0](conformer), _DECIMALS).tolist()
    if not np.isfinite(values).all():
        raise milkit.MilkitError("its descriptors are not finite")
    return np.array(values)


def scaffold_of(molecule: Any) -> str:
    """Return the Bemis-Murcko scaffold: the rings and what links them."""
    return str(MurckoScaffold.MurckoScaffoldSmiles(mol=molecule)) or "acyclic"


def structure_of(conformer: Any) -> str:
    """Spell a conformer on one line: SMILES with coordinates, in ChemAxon's extension."""
    fields = Chem.CXSmilesFields.CX_COORDS
    return str(Chem.MolToCXSmiles(conformer, Chem.SmilesWriteParams(), fields))
