"""Groups of options that several commands share. Each hands its command one finished object."""

from collections.abc import Callable, Sequence
from functools import wraps
from typing import TYPE_CHECKING, Any

import click

from milkit.configurable import configure, parameters
from milkit.errors import MilkitError
from milkit.memory import use_memory
from milkit.workers import use_cluster

if TYPE_CHECKING:
    from milkit.estimator import Estimator

Command = Callable[..., Any]

_SLOTS = ("initializer", "e-step", "optimizer", "kernel", "selector")


def with_options(command: Command, options: Sequence[Callable[[Command], Command]]) -> Command:
    """Apply click options so that help lists them in the order given."""
    for option in reversed(options):
        command = option(command)
    return command


def _enter(manager: Callable[[str], Any]) -> Callable[[click.Context, Any, str | None], None]:
    def callback(ctx: click.Context, option: Any, value: str | None) -> None:
        if value is not None:
            ctx.with_resource(manager(value))

    return callback


seed_option = click.option(
    "--seed", type=click.IntRange(0), default=0, metavar="N", help="Random seed.  [default: 0]"
)
jobs_option = click.option(
    "--jobs", type=int, default=-1, metavar="N", help="Cores to use.  [default: all]"
)
memory_option = click.option(
    "--memory",
    metavar="SIZE",
    expose_value=False,
    callback=_enter(use_memory),
    help="Memory budget of each process; larger data stays on disk.  [default: 4GB]",
)
scheduler_option = click.option(
    "--scheduler",
    metavar="ADDRESS",
    expose_value=False,
    callback=_enter(use_cluster),
    help="Run starts and folds on this Dask scheduler.",
)
tune_option = click.option(
    "--tune", is_flag=True, help="Choose parameters by cross-validation on the training data."
)
group_option = click.option(
    "--group-by", metavar="COLUMN", help="Keep bags that share this column's value in one fold."
)
positive_option = click.option(
    "--positive", metavar="LABEL", help="The positive class.  [default: told from the spelling]"
)
impute_option = click.option(
    "--impute", type=click.Choice(["mean"]), help="Fill missing values with the training mean."
)
folds_option = click.option(
    "--folds", type=click.IntRange(2), default=10, metavar="K", help="Folds.  [default: 10]"
)
repeats_option = click.option(
    "--repeats", type=click.IntRange(1), default=1, metavar="R", help="Repeats.  [default: 1]"
)


def settings_option(help_text: str) -> Callable[[Command], Command]:
    """Add ``-p KEY=VALUE``, passed on as `settings`."""
    return click.option(
        "-p", "--param", "settings", multiple=True, metavar="KEY=VALUE", help=help_text
    )


def model_options(command: Command) -> Command:
    """Add the options that describe an algorithm, passed on as an unfitted `model`."""

    @wraps(command)
    def run(algo: str, settings: tuple[str, ...], seed: int, jobs: int, **rest: Any) -> Any:
        from milkit.estimator import create

        given = {name: rest.pop(name) for name in ("positive", "impute")}
        model = create(algo, random_state=seed, n_jobs=jobs)
        model.set_params(**{name: value for name, value in given.items() if value is not None})
        slots = {kind: rest.pop(kind.replace("-", "_")) for kind in _SLOTS}
        filled = [f"{_slot(model, kind)}={text}" for kind, text in slots.items() if text]
        configure(model, [*filled, *settings])
        return command(model=model, **rest)

    algo_help = "The algorithm; `milkit plugins list` shows them.  [default: auto]"
    return with_options(
        run,
        [
            click.option("--algo", default="auto", metavar="NAME", help=algo_help),
            settings_option("Set a parameter; `milkit plugins show NAME` lists them."),
            *(
                click.option(f"--{kind}", metavar="NAME[:KEY=VALUE,...]", help=f"The {kind}.")
                for kind in _SLOTS
            ),
            positive_option,
            impute_option,
            seed_option,
            jobs_option,
        ],
    )


def _slot(model: "Estimator", kind: str) -> str:
    """Return the name of the model's first slot for a kind of component."""
    slots = {name: p.slot.kind for name, p in parameters(type(model)).items() if p.slot}
    for name, takes in slots.items():
        if takes == kind:
            return name
    offered = ", ".join(f"--{takes}" for takes in slots.values() if takes in _SLOTS)
    raise MilkitError(f"{model.name!r} takes no --{kind}. It takes {offered or 'no component'}.")
