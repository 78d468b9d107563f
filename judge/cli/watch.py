"""judge watch."""

import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import click

from judge.cli import options
from judge.cli.course import following, give_hint, language_option, reading_language, track_option
from judge.cli.explain import explained_or_refused, show_steps
from judge.cli.naming import is_problem_folder, nearby, problem_and_file
from judge.cli.screen import Screen, single_keys
from judge.cli.submit import Settings, judge_and_record, show_attempt
from judge.errors import UsageError
from judge.i18n import _

if TYPE_CHECKING:
    from judge.grading.session import Session
    from judge.problem.model import Problem
    from judge.result import Result


@click.command()
@options.problem
@options.file
@track_option
@language_option
@options.device
@options.include
@options.allow
def watch(
    problem: str | None,
    file: str | None,
    track: str | None,
    lang: str | None,
    device: str,
    include: tuple[str, ...],
    allow: tuple[str, ...],
) -> None:
    """Judge a solution on every save.

    With no PROBLEM, take the next unsolved one of --track. With no track either, take the one
    whose folder this is, or else the next unsolved one.
    """
    from judge.grading.session import Session

    settings = Settings(True, device, include, allow)
    upcoming = following(track) if track else None  # an unknown track is refused at once
    name = problem or (upcoming if track else "." if is_problem_folder(".") else following())
    with single_keys(), Session() as session:
        while name and _watch(session, name, file, lang, settings):
            name, file = following(track), None
        if name is None:
            click.echo(_("All solved."))


@dataclass
class _View:
    """What the keys switch between."""

    problem: "Problem"
    typed: list[str]
    language: str | None
    settings: Settings
    screen: Screen
    path: Path = Path()
    outcome: "Result | UsageError | None" = None

    @property
    def is_solved(self) -> bool:
        return getattr(self.outcome, "verdict", None) == "accepted"

    def show(self, key: str) -> None:
        with self.screen.writing():
            try:
                self._write(key)
            except UsageError as error:
                click.echo(f"judge: {error}")
        keys = [_("s: statement"), _("h: hint"), *[_("r: result")] * (self.outcome is not None)]
        keys += [_("e: explanation"), _("n: next problem")] * self.is_solved
        if self.outcome is None:
            watching = _("Write your solution in {path}, and save it.", path=self.path)
        else:
            watching = _("Watching {path}.", path=self.path)
        self.screen.draw(watching, "  ".join([*keys, _("q: quit")]))

    def _write(self, key: str) -> None:
        from judge.report.statement import statement
        from judge.report.terminal import show_markdown

        language = self.language or (
            "musa" if self.path.suffix == ".mu" else reading_language(self.problem)
        )
        if key == "h":
            give_hint(self.problem, language)
        elif key == "e" and self.is_solved:
            show_steps(explained_or_refused(self.problem), language)
        elif key == "e":
            click.echo(_("Not accepted yet. To see the answers anyway: judge explain --force"))
        elif key == "n":
            click.echo(_("Not accepted yet. To skip it, quit and run judge watch PROBLEM."))
        elif key == "s" or self.outcome is None:
            show_markdown(statement(self.problem, language), sys.stdout)
        elif isinstance(self.outcome, UsageError):
            raise self.outcome
        else:
            show_attempt(self.problem, self.outcome, self.typed, self.settings)


def _watch(
    session: "Session", name: str, file: str | None, language: str | None, settings: Settings
) -> bool:
    """Returns whether to go on to the next problem."""
    from judge.grading.request import random_seed
    from judge.learning.attempts import is_untouched
    from judge.learning.workspace import start_solution

    typed = [name, *filter(None, [file])]
    problem, file = problem_and_file(name, file)
    if file is None and language:
        file = nearby(start_solution(problem, language)[0])
    if (new := _not_begun(problem, file)) and file is None:
        start_solution(problem, reading_language(problem))
    view = _View(problem, typed, language, settings, Screen())
    seed, include = random_seed(), settings.include  # one seed, so that each save reuses the cases
    judged = None
    while True:
        if _saved(problem, file, include) != judged:
            time.sleep(0.05)  # an editor may save in several steps, and remove the file between
            if (saved := _saved(problem, file, include)) is None:
                continue
            judged, view.path = saved, saved[0]
            if new:  # something to read while the first run builds the simulator
                view.show("s")
            else:
                click.clear()
            try:
                result = judge_and_record(session, problem, str(view.path), settings, seed)
                view.outcome = None if new and is_untouched(result) else result
            except UsageError as error:
                view.outcome = error
            if view.outcome:
                view.show("r")
            new = False
        key = view.screen.key()
        if key == "q" or (key == "n" and view.is_solved):
            return key == "n"
        if judged and key in ("h", "s", "r", "e", "n"):
            view.show(key)


def _not_begun(problem: "Problem", file: str | None) -> bool:
    from judge.problem.solution_files import default_file, is_untouched_starter

    path = Path(file) if file else default_file(problem)
    return path.is_file() and is_untouched_starter(problem, path)


def _saved(
    problem: "Problem", file: str | None, include: tuple[str, ...]
) -> tuple[Path, object] | None:
    """The file to judge, and a stamp that each save of it or of its headers changes."""
    from judge.problem.solution_files import default_file
    from judge.toolchain.source import Source

    try:
        path = Path(file or nearby(default_file(problem)))
        try:
            files = Source.load(path, [Path(folder) for folder in include]).origins.values()
        except UsageError as error:
            return path, str(error)
        return path, [(file, file.stat().st_mtime_ns) for file in files]
    except OSError:
        return None
