"""The learner's commands: judge init, list, show, start, hint, next and history."""

import json
import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from judge.cli import options
from judge.cli.naming import named_problem, nearby
from judge.i18n import _, ngettext

if TYPE_CHECKING:
    from judge.learning.course import Progress
    from judge.learning.history import History
    from judge.problem.catalogue import Entry, Track
    from judge.problem.model import Problem

track_option = click.option("--track", help="Only this track.")
_LANGUAGES = click.Choice(["cuda", "musa", "pycuda", "triton"])
language_option = click.option(
    "--lang", type=_LANGUAGES, help="By default that of your solution, or of your last attempt."
)


def open_history(problem: "Problem | None" = None) -> "History":
    from judge.learning.history import History
    from judge.learning.workspace import state_folder
    from judge.problem.catalogue import catalogues

    root = problem.folder.resolve().parent.parent if problem else catalogues()[0].root
    return History(state_folder(root), lambda text: click.echo(f"judge: {text}", err=True))


def reading_language(problem: "Problem") -> str:
    from judge.learning.editing import usual_language

    return usual_language(problem, open_history(problem))


def mention_workspace() -> None:
    """A learner who runs a command outside their workspace may think that their work is lost."""
    from judge.learning.workspace import NO_WORKSPACE, is_installed
    from judge.problem.catalogue import catalogues

    if is_installed(catalogues()[0].root) and not open_history().attempts():
        click.echo(f"judge: {_(NO_WORKSPACE)}", err=True)


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
def init(folder: Path) -> None:
    """Make a workspace of all the problems in FOLDER, or update an existing one."""
    from judge.learning.workspace import create_workspace
    from judge.problem.catalogue import Catalogue, built_in_root, named_root

    added = create_workspace(folder, Catalogue.load(named_root() or built_in_root()))
    click.echo(
        ngettext(
            "{folder} is ready, with {count} new problem. To begin:",
            "{folder} is ready, with {count} new problems. To begin:",
            added,
            folder=folder,
        )
        + "\n"
    )
    if folder.resolve() != Path.cwd():
        click.echo(f"  cd {options.quoted(folder)}")
    click.echo("  judge serve    # " + _("in the browser"))
    click.echo("  judge watch    # " + _("or in this terminal"))


@click.command("list")
@track_option
@options.as_json
def list_problems(track: str | None, as_json: bool) -> None:
    """Show the tracks, with each problem's difficulty, your progress and your best tier."""
    from judge.learning.course import Progress, progress_by_problem, track_title, tracks
    from judge.problem.catalogue import catalogues

    catalogue, progress = catalogues()[0], progress_by_problem(open_history().attempts())
    listed = []
    for found in tracks(catalogue, track):
        rows = [(catalogue.entries[slug], progress.get(slug, Progress())) for slug in found.slugs]
        problems = [asdict(entry) | asdict(state) for entry, state in rows]
        listed.append({"name": found.name, "title": found.title, "problems": problems})
        if not as_json:
            _print_track(found, track_title(catalogue, found), rows)
    if as_json:
        click.echo(json.dumps({"schema": 1, "tracks": listed}))
    else:
        mention_workspace()


def _print_track(track: "Track", title: str, rows: "list[tuple[Entry, Progress]]") -> None:
    from judge.report.names import name_of
    from judge.report.wide_text import left

    done = sum(progress.solved for entry, progress in rows)
    solved = _("{done} of {total} solved", done=done, total=len(rows))
    click.echo(f"{options.styled(title, bold=True)} ({track.name}): {solved}")
    for entry, progress in rows:
        attempts, tier = progress.attempts, progress.tier
        state = ngettext("{count} attempt", "{count} attempts", attempts) if attempts else ""
        if progress.solved:
            state = options.styled(
                _("solved, tier {tier}", tier=tier) if tier else _("solved"), fg="green"
            )
        click.echo(f"  {entry.slug:<26}{left(name_of(entry.difficulty), 8)}{state}".rstrip())
    click.echo()


@click.command()
@options.problem
@language_option
def show(problem: str | None, lang: str | None) -> None:
    """Show a problem's statement."""
    from judge.report.statement import statement
    from judge.report.terminal import show_markdown

    found = named_problem(problem)
    show_markdown(statement(found, lang or reading_language(found)), sys.stdout)


@click.command()
@options.problem
@click.option("--lang", type=_LANGUAGES, default="cuda")
def start(problem: str | None, lang: str) -> None:
    """Make your solution file from the starter. It never overwrites your work."""
    from judge.learning.workspace import start_solution
    from judge.problem.solution_files import default_file

    found = named_problem(problem)
    path, made = start_solution(found, lang)
    click.echo(
        _("Made {path}.", path=nearby(path))
        if made
        else _("{path} exists, and was not changed.", path=nearby(path))
    )
    words = [problem or "."] + ([] if default_file(found) == path else [nearby(path)])
    click.echo(
        _("Edit it. To judge it each time you save: judge watch {words}", words=shlex.join(words))
    )


@click.command()
@options.problem
@language_option
def hint(problem: str | None, lang: str | None) -> None:
    """Show one more hint than last time, on getting it right or on reaching the next tier."""
    found = named_problem(problem)
    give_hint(found, lang or reading_language(found))


def give_hint(problem: "Problem", language: str) -> None:
    from judge.learning.hints import current_hints, hints_title
    from judge.report.statement import in_language

    history = open_history(problem)
    hints = current_hints(problem, history.attempts(problem.slug))
    if not hints.texts:
        click.echo(
            hints_title(hints) if hints.at_top else _("{slug} has no hints.", slug=problem.slug)
        )
        return
    click.echo(options.styled(hints_title(hints), bold=True))
    count = history.next_hint(hints.key)
    shown = hints.texts[:count]
    for number, text in enumerate(shown, 1):
        line = _(
            "Hint {number} of {total}: {hint}",
            number=number,
            total=len(hints.texts),
            hint=in_language(text, language),
        )
        click.echo(options.styled(options.hanging(line), dim=number < len(shown)))
    if count > len(hints.texts):
        click.echo(_("There are no more hints for this step."))


@click.command("next")
@track_option
def next_up(track: str | None) -> None:
    """Say which problem to do next."""
    if slug := following(track):
        click.echo(_("Next: {slug}", slug=slug))
        click.echo(f"\n  judge show {slug}\n  judge start {slug}")
    else:
        click.echo(_("All solved. judge list shows your tiers, if you want to improve them."))
    mention_workspace()


def following(track: str | None = None) -> str | None:
    from judge.learning.course import next_problem, progress_by_problem
    from judge.problem.catalogue import catalogues

    return next_problem(catalogues()[0], progress_by_problem(open_history().attempts()), track)


@click.command()
@options.problem
@options.as_json
def history(problem: str | None, as_json: bool) -> None:
    """Show your attempts, and how their speed improved."""
    from judge.learning.history_table import attempt_lines
    from judge.problem.catalogue import find_problem

    found = find_problem(problem) if problem else None
    attempts = open_history(found).attempts(found.slug if found else None)
    if as_json:
        click.echo(json.dumps({"schema": 1, "attempts": list(map(asdict, attempts))}))
    else:
        click.echo("\n".join(attempt_lines(attempts)) or _("No attempts yet."))
        mention_workspace()
