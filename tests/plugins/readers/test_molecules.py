import csv
import io
import sys
from pathlib import Path

import numpy as np
import pytest

import milkit

Chem = pytest.importorskip("rdkit.Chem")

TABLE = """name,SMILES,pIC50
phenetole,CCOc1ccccc1,6.5
hexanol,CCCCCCO,4.25
benzylamine,NCc1ccccc1,7.5
nicotinol,OCc1cccnc1,5.5
"""
FEW = "molecules:conformers=3,seed=5"


def test_smiles_become_bags_of_conformers_with_ids_and_scaffolds(read):
    data = read(TABLE, reader=FEW)
    assert list(data.bag_columns["scaffold"]) == ["c1ccccc1", "acyclic", "c1ccccc1", "c1ccncc1"]
    assert data.y.tolist() == [6.5, 4.25, 7.5, 5.5]
    assert list(data[1].instance_ids[:2]) == ["hexanol#1", "hexanol#2"]
    assert data.reader == FEW + ",descriptors=shape+usrcat+autocorr"


def test_a_descriptor_agrees_with_the_stored_geometry(read):
    bag = read("CCCCCCO hexanol\n", "m.smi")[0]
    assert len(bag) > 1
    for values, structure in zip(bag.instances, bag.instance_columns["structure"], strict=True):
        points = Chem.MolFromSmiles(structure).GetConformer().GetPositions()
        spread = np.linalg.norm(points - points.mean(axis=0), axis=1).mean()
        assert values[list(bag.feature_names).index("usrcat_all_ctd_mean")] == pytest.approx(
            spread, abs=1e-3
        )


def test_conformers_depend_on_the_seed_but_not_on_spelling_salts_or_neighbours(read):
    first = read("CCCCCCN\n", "a.smi")[0].instances
    assert np.array_equal(read("CCO\nCl.NCCCCCC\n", "b.smi")[1].instances, first)
    assert read("CCCCCCN\n", "a.smi", reader="molecules:seed=1").instances[0, 0] != first[0, 0]


def test_molecules_that_fail_are_listed_and_shift_nothing(read):
    data = read(TABLE.replace("CCCCCCO", "C1CC").replace("NCc1ccccc1", "CN(C)(C)(C)C"), reader=FEW)
    assert dict(zip(data.bag_ids, data.y, strict=True)) == {"phenetole": 6.5, "nicotinol": 5.5}
    assert "row 3, 'hexanol'" in read.said
    assert "row 4, 'benzylamine'" in read.said


def test_an_sdf_of_conformers_is_grouped_by_title_or_by_a_property(read, tmp_path):
    data = read(TABLE, reader=FEW)
    milkit.write(data, tmp_path / "out.sdf")
    text = (tmp_path / "out.sdf").read_text()
    back = read(text.replace("<label>", "<Activity>"), "in.sdf")
    assert (list(back.bag_ids), list(back.y)) == (list(data.bag_ids), list(data.y))
    np.testing.assert_allclose(back.instances, data.instances, rtol=1e-6, atol=1.1e-3)
    assert list(read(text, "in.sdf", bag_column="smiles").bag_ids) == [*data.bag_columns["smiles"]]


def test_different_molecules_under_one_name_are_refused(refusal):
    assert "share a name" in refusal("CCc1ccccc1 x\nCCCO x\n", "m.smi")


def test_new_molecules_are_treated_alike_as_smiles_or_as_drawings(cli):
    Path("train.csv").write_text(TABLE)
    cli("convert", "train.csv", "train.h5", "--reader", FEW + ",descriptors=shape")
    cli("fit", "train.h5", "--algo", "emdd", "-o", "model.h5", "--jobs", 1)
    Path("new.smi").write_text("CCCCOc1ccccc1 new\n")
    Path("new.sdf").write_text("new" + Chem.MolToMolBlock(Chem.MolFromSmiles("c1ccccc1OCCCC")))
    printed = cli("predict", "model.h5", "new.smi").stdout
    assert cli("predict", "model.h5", "new.sdf").stdout == printed
    assert next(csv.DictReader(io.StringIO(printed)))["key_instance"] in ("new#1", "new#2", "new#3")
    on_table = cli("evaluate", "train.h5", "--test", "train.csv", "--algo", "emdd").stdout
    on_saved = cli("evaluate", "train.h5", "--test", "train.h5", "--algo", "emdd").stdout
    assert on_table.partition("MSE")[2] == on_saved.partition("MSE")[2] != ""


def test_a_model_of_a_tables_own_features_does_not_compute_any(read):
    text = "smiles,label,logp\nCCO,0,0.5\nCCCO,1,2.5\nCCN,0,0.25\n"
    model = milkit.create("emdd").fit(read(text, reader="table"))
    assert read(text, like=model).instances.tolist() == [[0.5], [2.5], [0.25]]


def test_without_rdkit_the_message_says_how_to_install_it(refusal, monkeypatch):
    monkeypatch.setitem(sys.modules, "rdkit", None)
    assert 'pip install ".[chem]"' in refusal(TABLE)
