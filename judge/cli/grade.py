"""judge grade."""

import shlex
import sys
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from judge.cli import options

if TYPE_CHECKING:
    from judge.classroom.exports.summary import Run

_PATH = click.Path(path_type=Path)
_COUNT = click.IntRange(min=1)
_LISTED = 20  # concerns or changes; the report has them all
_LOG_SECONDS = 30


def _encoding(context: click.Context, option: click.Parameter, name: str | None) -> str | None:
    try:
        "".encode(name or "utf-8")
    except LookupError:
        raise click.BadParameter(f"'{name}' is not an encoding; use one such as gbk.") from None
    return name


@click.command()
@click.argument("assignment", type=_PATH)
@click.argument("submissions", type=_PATH)
@click.option("--out", required=True, type=_PATH, metavar="DIR", help="Where the grades go.")
@click.option("--roster", type=_PATH, metavar="CSV", help="Who is in the class.")
@click.option(
    "--gradebook", type=_PATH, metavar="CSV", help="A Canvas or Moodle export to fill in."
)
@click.option("--column", metavar="NAME", help="The export's column to fill in.")
@click.option(
    "--student",
    "students",
    multiple=True,
    metavar="NAME",
    help="Grade only this student or team. You can repeat it.",
)
@click.option("--allow-lower", is_flag=True, help="Let existing grades go down.")
@click.option(
    "--zip-encoding", callback=_encoding, metavar="NAME", help="Of the zip's file names, as in gbk."
)
@click.option("--device", type=options.DEVICES, help="In place of the assignment's.")
@click.option(
    "--jobs", type=_COUNT, metavar="N", help="Files judged at once. Default: one per core."
)
@click.option("--regrade", is_flag=True, help="Judge the files again, even if unchanged.")
@click.option("--similarity/--no-similarity", default=True, help="Compare the answers.")
@click.option("--allow-unconfined", is_flag=True, help="Grade even without the full sandbox.")
@click.option("--slurm", is_flag=True, help="Judge on a cluster, as a job array.")
@click.option("--sbatch", multiple=True, metavar="OPTIONS", help="Passed on to sbatch.")
@click.option("--setup", multiple=True, metavar="LINE", help="Run first in each Slurm task.")
@click.option("--shards", type=_COUNT, metavar="N", help="How many Slurm tasks.")
def grade(
    assignment: Path,
    submissions: Path,
    out: Path,
    slurm: bool,
    sbatch: tuple[str, ...],
    setup: tuple[str, ...],
    shards: int | None,
    **settings: Any,
) -> None:
    """Grade a class, and write its grades, feedback pages and report.

    SUBMISSIONS is a folder with a folder or git clone for each student, or the zip from Canvas or
    Moodle. Run it again at any time: it judges only what is new or has changed. A grade
    that would go down is held, and a missing submission never replaces a grade.
    """
    from judge.classroom.assignment import Assignment
    from judge.classroom.batch import Options, grade_class
    from judge.jobs.slurm import SlurmOptions
    from judge.report.progress import status_line

    if (sbatch or setup or shards) and not slurm:
        raise click.UsageError("--sbatch, --setup and --shards need --slurm.")
    if settings["column"] and not settings["gradebook"]:
        raise click.UsageError("--column needs --gradebook.")
    try:
        arguments = [word for given in sbatch for word in shlex.split(given)]
    except ValueError as error:
        raise click.UsageError(f"--sbatch: {error}.") from None
    chosen = Options(slurm=SlurmOptions(arguments, setup, shards) if slurm else None, **settings)
    with status_line() as line:
        run = grade_class(Assignment.load(assignment), submissions, out, chosen, _meter(line))
    _show(run, out)
    sys.exit(3 if run.undecided else 0)


@click.command("grade-shard", hidden=True)
@click.argument("shard", type=_PATH)
def grade_shard(shard: Path) -> None:
    """Judge one shard. The tasks of `judge grade --slurm` run this."""
    import logging

    from judge.jobs.shard import Shard

    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")  # to the task's log
    Shard.read(shard).run()


def _meter(line: Callable[[str], None]) -> Callable[[int, int], None]:
    """A terminal's line is redrawn. A log gets a new line every 30 seconds."""
    started = time.monotonic()
    logged = started - _LOG_SECONDS

    def show(done: int, total: int) -> None:
        nonlocal logged
        now = time.monotonic()
        text = f"Judged {done} of {total}"
        if 3 <= done < total:
            text += f", about {max(1, round((now - started) * (total / done - 1) / 60))} min left"
        line(text)
        if not sys.stderr.isatty() and now - logged >= _LOG_SECONDS:
            logged = now
            click.echo(text, err=True)

    return show


def _show(run: "Run", out: Path) -> None:
    from judge.classroom.exports import folder
    from judge.classroom.scoring.adjustments import adjustments_path
    from judge.classroom.scoring.records import Standing

    summary = run.summary
    students, excused = len(summary.rows), summary.count(Standing.EXCUSED)
    graded = students - excused - summary.count(Standing.HELD)
    counts = f"{graded} of {students} students have a grade" + f", {excused} excused" * bool(
        excused
    )
    _say(f"{summary.assignment.title}: {counts}.")
    _say(f"Answers: {run.judged} judged, {run.reused} unchanged.")
    _list(
        f"Needs your attention (settle these in {adjustments_path(summary.assignment)}):",
        [
            f"{', '.join(filter(None, (person.id, concern.parts)))}: "
            f"{concern.topic.replace('_', ' ')}{', held' * concern.held}. {concern.message}"
            for person, concern in sorted(summary.concerns, key=lambda pair: not pair[1].held)
        ],
    )
    tables = defaultdict(list)
    for change in run.changes:
        if change.before and not change.held:
            tables[change.student, change.before, change.after or "no grade"].append(change.table)
    _list(
        "Changes to existing grades:",
        [f"{who}: {old} to {new} in {' and '.join(at)}" for (who, old, new), at in tables.items()],
    )
    _say()
    for notice in run.notices:
        _say(f"Note: {notice}")
    written = [name for name in folder.NAMES if (out / name).exists()]
    _say(f"Wrote {', '.join(written)} in {out}.")


def _list(heading: str, items: list[str]) -> None:
    if items:
        _say()
        _say(heading)
    for item in items[:_LISTED]:
        _say(f"  - {item}")
    if len(items) > _LISTED:
        _say(f"  and {len(items) - _LISTED} more in the report.")


def _say(text: str = "") -> None:
    from judge.report.wording import printable

    click.echo(printable(text.replace("\n", " ")))
