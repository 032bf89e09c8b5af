import re
import subprocess
import sys

import milkit


def facts(result):
    return dict(re.findall(r"^(\w[\w ]*): +(.*)", result.stdout, re.MULTILINE))


def test_info_describes_data(cli):
    found = facts(cli("info", "example:musk1"))
    assert found["Data"].endswith("92 bags, 476 instances, 166 features")
    assert found["Bag sizes"] == "2 to 40, median 4"


def test_info_describes_a_model_without_loading_scikit_learn(cli):
    table = [[0.0], [1.0], [2.0], [3.0]]
    model = milkit.create("emdd", e_step="top-k:k=2", random_state=7)
    milkit.save_model(model.fit(table, ["no", "no", "yes", "yes"]), "classes.h5")
    milkit.save_model(model.fit(table, [4.5, 5.0, 7.0, 9.0]), "real.h5")
    result = cli("info", "classes.h5")
    assert (facts(result)["Positive class"], facts(result)["Seed"]) == ("yes", "7")
    assert "e_step=top-k:k=2\n" in result.stdout
    assert facts(cli("info", "real.h5"))["Labels"] == "real values from 4.5 to 9"
    command = [sys.executable, "-X", "importtime", "-m", "milkit", "info", "real.h5"]
    assert b"sklearn" not in subprocess.run(command, capture_output=True, check=True).stderr
