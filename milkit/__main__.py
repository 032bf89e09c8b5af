"""``python -m milkit``."""

from milkit.cli import main

main(prog_name="milkit")
