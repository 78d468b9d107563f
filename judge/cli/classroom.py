"""judge classroom init, judge classroom autograde, judge classroom prepare."""

import sys
from pathlib import Path
from typing import Any

import click

from judge.cli import options

_SERVICES = click.Choice(["github", "classroom50", "gradescope"])
_assignment = click.argument("assignment", type=click.Path(path_type=Path))


@click.group()
def classroom() -> None:
    """Grade every push or upload, on GitHub, Classroom 50 or Gradescope."""


@classroom.command()
@_assignment
@click.option("--out", required=True, type=click.Path(path_type=Path), help="A new folder.")
@click.option("--for", "service", type=_SERVICES, default="github", show_default=True)
@click.option("--judge", "origin", metavar="URL", help="The pinned copy that runners install.")
@click.option(
    "--gpu-runner",
    "labels",
    multiple=True,
    metavar="LABEL",
    help="Run on your self-hosted GPU runners with this label, not on the simulator.",
)
@click.option("--course", metavar="OWNER/REPO", help="github: your repository of ASSIGNMENT.")
@click.option("--publish-problems", is_flag=True, help="classroom50: bundle your own problems.")
@click.option(
    "--lang",
    "language",
    type=click.Choice(["cuda", "musa", "pycuda", "triton"]),
    help="The starters' language, and the extra that runners install.",
)
def init(assignment: Path, out: Path, **choices: Any) -> None:
    """Write a student template, and what the service needs to grade it."""
    from judge.classroom.assignment import Assignment
    from judge.classroom.autograding.handout import Choices, write_handout

    for step in write_handout(Assignment.load(assignment), out, Choices(**choices)):
        click.echo(step)


@classroom.command()
@_assignment
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--for", "service", type=_SERVICES, help="Report in this service's form too.")
@click.option("--out", type=click.Path(path_type=Path), help="Keep results and junit.xml here.")
@click.option("--device", type=options.DEVICES, help="In place of the assignment's.")
@options.seed
@click.option("--seed-file", type=click.Path(path_type=Path), help="A seed that no report shows.")
def autograde(assignment: Path, folder: Path, **settings: Any) -> None:
    """Score one student's FOLDER.

    Exit status: 0 full marks, 1 less, 3 undecided. With --for, every score exits with 0.
    """
    from judge.classroom.assignment import Assignment
    from judge.classroom.autograding.run import autograde_folder

    sys.exit(autograde_folder(Assignment.load(assignment), folder, sys.stdout, **settings))


@classroom.command()
def prepare() -> None:
    """Build the simulator now, so that an image or a cache can keep it."""
    import threading

    from judge.runner.targets import choose_target

    choose_target("sim").setup(threading.Event())
    click.echo("The simulator is built.")
