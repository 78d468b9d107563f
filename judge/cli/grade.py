"""judge grade."""

import shlex
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from judge.cli import options

if TYPE_CHECKING:
    from judge.classroom.exports.summary import Summary

_PATH = click.Path(path_type=Path)
_COUNT = click.IntRange(min=1)
_LISTED = 20  # concerns; the report has them all
_LOG_SECONDS = 30


@click.command()
@click.argument("assignment", type=_PATH)
@click.argument("submissions", type=_PATH)
@click.option("--out", required=True, type=_PATH, metavar="DIR", help="Where the grades go.")
@click.option("--roster", type=_PATH, metavar="CSV", help="Who is in the class.")
@click.option(
    "--gradebook", type=_PATH, metavar="CSV", help="A Canvas or Moodle export to fill in."
)
@click.option("--column", metavar="NAME", help="Its column, if the title does not find it.")
@click.option("--device", type=options.DEVICES, help="In place of the assignment's.")
@click.option("--jobs", type=_COUNT, metavar="N", help="How many at once. Default: one a core.")
@click.option("--regrade", is_flag=True, help="Judge everything again, changed or not.")
@click.option("--similarity/--no-similarity", default=True, help="Compare the answers.")
@click.option("--allow-unconfined", is_flag=True, help="Grade even where code cannot be confined.")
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
    Moodle. Run it again at any time: it judges only what is new or has changed.
    """
    from judge.classroom.assignment import Assignment
    from judge.classroom.batch import Options, grade_class
    from judge.classroom.slurm import SlurmOptions
    from judge.report.progress import progress_line

    if (sbatch or setup or shards) and not slurm:
        raise click.UsageError("--sbatch, --setup and --shards need --slurm.")
    if settings["column"] and not settings["gradebook"]:
        raise click.UsageError("--column needs --gradebook.")
    try:
        arguments = [word for given in sbatch for word in shlex.split(given)]
    except ValueError as error:
        raise click.UsageError(f"--sbatch: {error}.") from None
    chosen = Options(slurm=SlurmOptions(arguments, setup, shards) if slurm else None, **settings)
    with progress_line() as line:
        summary = grade_class(Assignment.load(assignment), submissions, out, chosen, _meter(line))
    _show(summary, out)
    sys.exit(3 if summary.undecided else 0)


@click.command("grade-shard", hidden=True)
@click.argument("shard", type=_PATH)
def grade_shard(shard: Path) -> None:
    """Judge one shard. The tasks of `judge grade --slurm` run this."""
    from judge.classroom.slurm import run_shard

    run_shard(shard)


def _meter(line: Callable[[str], None]) -> Callable[[int, int], None]:
    """A terminal's line is redrawn, and a log gets a new one now and then."""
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


def _show(summary: "Summary", out: Path) -> None:
    from judge.classroom.exports import publishing
    from judge.classroom.scoring.adjustments import adjustments_path
    from judge.report.wording import printable

    def say(text: str = "") -> None:
        click.echo(printable(text.replace("\n", " ")))

    graded, students = len(summary.totals), len(summary.standings)
    say(f"{summary.assignment.title}: {graded} of {students} students have a grade.")
    say(f"Answers: {summary.judged} judged, {summary.reused} unchanged.")
    if summary.concerns:
        say()
        say(f"Needs your attention (settle these in {adjustments_path(summary.assignment)}):")
    for concern in summary.concerns[:_LISTED]:
        who = ", ".join(filter(None, (concern.student, concern.slugs)))
        held = ", held" if concern.held else ""
        say(f"  - {who}: {concern.status.replace('_', ' ')}{held}. {concern.message}")
    if len(summary.concerns) > _LISTED:
        say(f"  and {len(summary.concerns) - _LISTED} more in the report.")
    say()
    for notice in summary.notices:
        say(f"Note: {notice}")
    say(f"Wrote {', '.join(name for name in publishing.NAMES if (out / name).exists())} in {out}.")
