import json

import pytest

# Runs each of its arguments as a command, all in one process, and prints how each ended.
SESSION = """
import json, sys
from click.testing import CliRunner
from milkit.cli import main

results = [CliRunner().invoke(main, line.split(), catch_exceptions=False) for line in sys.argv[1:]]
print(json.dumps([[result.exit_code, result.output] for result in results]))
"""

WORKING = {
    "generate planted -o data.h5": "100 bags",
    "convert data.h5 data.csv": "100 bags",
    "info data.csv": "20 features",
    "validate data.csv": "data.csv",
    "fit --algo emdd": "musk1-emdd.h5",
    "fit data.csv --algo regec -o model.h5": "Training score",
    "update model.h5 data.h5": "model.h5",
    "predict model.h5 data.csv": "bag,prediction,score,key_instance",
    "explain model.h5 data.csv": "regec",
    "evaluate data.csv --algo emdd --folds 2 --jobs 1": "Accuracy",
    "compare data.csv --algo emdd --algo dd --folds 2 --jobs 1": "emdd",
    "plugins list": "molecules",
    "plugins show emdd": "rounds",
}
NEEDING = {
    "info two.smi": "chem",
    "explain model.h5 --html page.html": "plot",
    "fit --scheduler never-dialled": "dask",
    "plugins check argmax": "testing",
}


@pytest.fixture(scope="module")
def outcomes(new_environment):
    run, commands = new_environment(), [*WORKING, *NEEDING]
    (run.folder / "two.smi").write_text("CCO ethanol\nCCCO propanol\n")
    (run.folder / "session.py").write_text(SESSION)
    return dict(zip(commands, json.loads(run("session", *commands)), strict=True))


@pytest.mark.parametrize("command", WORKING)
def test_it_works_without_the_extras(outcomes, command):
    status, output = outcomes[command]
    assert status == 0, output
    assert WORKING[command] in output


@pytest.mark.parametrize("command", NEEDING)
def test_what_needs_an_extra_says_how_to_install_it(outcomes, command):
    status, output = outcomes[command]
    assert status != 0
    assert f'pip install ".[{NEEDING[command]}]"' in output
