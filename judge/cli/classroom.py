"""judge classroom init, judge classroom autograde, judge classroom prepare."""

import sys
from pathlib import Path
from typing import Any

import click

from judge.cli import handout, options

_SERVICES = click.Choice(["github", "classroom50", "gradescope"])


@click.group()
def classroom() -> None:
    """Grade every push or upload, on GitHub, Classroom 50 or Gradescope."""


@classroom.command()
@handout.assignment
@handout.new_folder
@click.option("--for", "service", type=_SERVICES, default="github", show_default=True)
@click.option("--judge", "origin", metavar="URL", help="Where runners install the judge from.")
@click.option(
    "--gpu-runner",
    "labels",
    multiple=True,
    metavar="LABEL",
    help="Run on your self-hosted GPU runners with this label, not on the simulator.",
)
@click.option(
    "--publish-problems",
    is_flag=True,
    help="classroom50: put your own problems in the public bundle.",
)
@click.option(
    "--publish-baselines",
    is_flag=True,
    help="Let GPU runners time your own problems. Students can then read their baselines.",
)
@handout.language
@click.option("--course", hidden=True)
def init(assignment: Path, out: Path, service: str, course: str | None, **choices: Any) -> None:
    """Write a template for students, and the files that the service needs to grade it."""
    from judge.classroom.assignment import Assignment
    from judge.classroom.autograding.services import Choices, Service, write_autograder
    from judge.report.progress import progress_line

    chosen = Choices(Service(service), **choices)
    with progress_line() as progress:
        steps = write_autograder(Assignment.load(assignment), out, chosen, progress)
    for step in steps:
        click.echo(step)
    if course:
        click.echo(
            f"Note: --course is not needed. The workflow does not read {course}, so keep that "
            "repository private. If you gave students a COURSE_TOKEN, revoke it."
        )


@classroom.command()
@handout.assignment
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--for", "service", type=_SERVICES, help="Also report in this service's format.")
@click.option(
    "--out", type=click.Path(path_type=Path), help="Write the results and junit.xml here."
)
@click.option("--device", type=options.DEVICES, help="Use this instead of the assignment's device.")
@options.seed
@click.option(
    "--seed-file",
    type=click.Path(path_type=Path),
    help="Read the seed from this file, and show it in no report.",
)
def autograde(assignment: Path, folder: Path, service: str | None, **settings: Any) -> None:
    """Score one student's FOLDER.

    Exit status: 0 for full marks, 1 for less, 3 if the judge could not decide.
    With --for, the status is 0 for any score.
    """
    from judge.classroom.assignment import Assignment
    from judge.classroom.autograding.run import autograde_folder
    from judge.classroom.autograding.services import Service

    loaded, chosen = Assignment.load(assignment), Service(service) if service else None
    sys.exit(autograde_folder(loaded, folder, sys.stdout, service=chosen, **settings))


@classroom.command()
def prepare() -> None:
    """Build the simulator now, so that an image or a cache can keep it."""
    import threading

    from judge.runner.backend import WorkerOptions
    from judge.runner.backends.simulator import SimulatorBackend

    SimulatorBackend().prepare(WorkerOptions(0, threading.Event(), traced=True))
    click.echo("The simulator is built.")
