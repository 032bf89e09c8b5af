import subprocess
import sys
from pathlib import Path

import numpy as np

import milkit


def test_every_problem_is_listed_in_one_pass_with_its_count(cli):
    lines = ["bag,label,a,b", "p,1,1,2", "p,0,1,x", "q,,3,4", "r,1,5", "s,0,6,7", "s,0,6,7"]
    Path("data.csv").write_text("\n".join([*lines, *(f"t,1,?,{i}" for i in range(30))]))
    printed = cli("validate", "data.csv", fails=True).stdout
    for part in [
        "not numbers (1)",
        "bag 'p', row 3, column 'b': 'x'",
        "different labels (1)",
        "without a label (1)",
        "row 5 has 3",
        "infinite values (30)",
        "and 10 more",
        "Warning: Bags whose instances are all identical (1)",
        "34 errors",
    ]:
        assert part in printed


def test_suspect_data_is_valid_with_warnings(cli):
    rng = np.random.default_rng(0)
    for labels in ([0, 1] * 3, [4.5, 5.5, 6, 7, 8, 5.5]):
        arrays = [np.c_[rng.random(2), [label] * 2, [9, 9]] for label in labels]
        arrays[5] = arrays[1]
        milkit.Dataset.from_bags(arrays, labels, feature_names=["a", "leak", "c"]).save("data.h5")
        printed = cli("validate", "data.h5").stdout
        assert "equal to the label (1)" in printed
        assert all(part in printed for part in ("'leak'", "column 'c'", "'5' equals '1'", "valid"))
    assert "Warning" not in cli("validate", "example:musk1").stdout


def test_data_left_on_disk_is_read_to_the_end(cli):
    Path("bags").mkdir()
    np.save("bags/a.npy", np.ones((2, 2)))
    np.save("bags/b.npy", np.array([[1, 2], [3, np.nan]]))
    assert "bag 'b', row 2, column 2: nan" in cli("validate", "bags", fails=True).stdout


def test_a_model_is_checked_without_scikit_learn_and_its_damage_is_found(cli):
    cli("fit", "example:planted", "--algo", "emdd", "--jobs", 1, "-o", "model.h5")
    Path("data.csv").write_text("bag,label,a\np,1,2\n")
    script = (
        "import sys; from milkit.cli import main\n"
        "for name in ('model.h5', 'data.csv'): main(['validate', name], standalone_mode=False)\n"
        "assert 'sklearn' not in sys.modules"
    )
    printed = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert b"model.h5 is valid" in printed.stdout
    mean = milkit.load_model("model.h5")._training.scaling.mean.tobytes()
    Path("model.h5").write_bytes(Path("model.h5").read_bytes().replace(mean, mean[::-1]))
    assert "Damaged arrays" in cli("validate", "model.h5", fails=True).stdout
