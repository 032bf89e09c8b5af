import pytest


@pytest.fixture(scope="module")
def run(new_environment):
    return new_environment()


def test_every_command_works_without_the_extras(run):
    for command, expected in {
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
    }.items():
        assert expected in run("milkit", *command.split()), command


def test_what_needs_an_extra_says_how_to_install_it(run):
    (run.folder / "two.smi").write_text("CCO ethanol\nCCCO propanol\n")
    run("milkit", "fit", "--algo", "emdd", "-o", "musk.h5")
    for command, extra in {
        "info two.smi": "chem",
        "explain musk.h5 --html page.html": "plot",
        "fit --scheduler never-dialled": "dask",
        "plugins check argmax": "testing",
    }.items():
        assert f'pip install ".[{extra}]"' in run("milkit", *command.split(), fails=True), command
