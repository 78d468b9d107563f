"""judge watch."""

import contextlib
import os
import select
import sys
import termios
import time
import tty
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from judge.cli import options
from judge.cli.course import following, give_hint
from judge.cli.naming import is_problem_folder, nearby, problem_and_file
from judge.cli.submit import Settings, judge_and_record, show_attempt
from judge.errors import UsageError

if TYPE_CHECKING:
    from judge.grading.session import Session
    from judge.problem.model import Problem

_POLL_SECONDS = 0.15


@click.command()
@options.problem
@options.file
@options.device
@options.include
@options.allow
def watch(
    problem: str | None,
    file: str | None,
    device: str,
    include: tuple[str, ...],
    allow: tuple[str, ...],
) -> None:
    """Judge a solution on every save.

    With no PROBLEM, take the one whose folder this is, or else the next unsolved one.
    """
    from judge.grading.session import Session

    settings = Settings(True, device, include, allow)
    with _single_keys(), Session() as session:
        name = problem or ("." if is_problem_folder(".") else following())
        while name and _watch(session, name, file, settings):
            name, file = following(), None
        if name is None:
            click.echo("All solved.")


def _watch(session: "Session", name: str, file: str | None, settings: Settings) -> bool:
    """Returns whether to go on to the next problem."""
    from judge.grading.request import random_seed
    from judge.learning.attempts import is_untouched
    from judge.learning.workspace import start_solution
    from judge.report.statement import statement
    from judge.report.terminal import show_markdown

    typed = [name, *filter(None, [file])]
    problem, file = problem_and_file(name, file)
    if new := file is None and _not_begun(problem):
        start_solution(problem, "cuda")
    seed, include = random_seed(), settings.include  # one seed, so that each save reuses the cases
    judged, solved = None, False
    while True:
        if _saved(problem, file, include) != judged:
            time.sleep(0.05)  # an editor may save in several steps, and remove the file between
            if (saved := _saved(problem, file, include)) is None:
                continue
            judged, path, solved = saved, saved[0], False
            click.clear()
            if new:  # something to read while the first run builds the simulator
                show_markdown(statement(problem), sys.stdout)
                click.echo(f"\nWrite your solution in {path}, and save it.\n")
            try:
                result = judge_and_record(session, problem, str(path), settings, seed)
                if not (new and is_untouched(result)):
                    show_attempt(result, typed, settings)
                    click.echo()
                solved = result.verdict == "accepted"
            except UsageError as error:
                click.echo(f"judge: {error}\n")
            new = False
            _prompt(path, solved)
        key = _key()
        if key == "q" or (key == "n" and solved):
            return key == "n"
        if judged and key in ("h", "s", "n"):
            click.echo()
            if key == "h":
                give_hint(problem)
            elif key == "s":
                show_markdown(statement(problem), sys.stdout)
            else:
                click.echo("Not accepted yet. To skip it, quit and run judge watch PROBLEM.")
            click.echo()
            _prompt(judged[0], solved)


def _prompt(path: Path, solved: bool) -> None:
    click.echo(f"Watching {path}.")
    if sys.stdin.isatty():
        click.echo(f"s: statement   h: hint   {'n: next problem   ' * solved}q: quit")


def _not_begun(problem: "Problem") -> bool:
    from judge.problem.solution_files import default_file, is_untouched_starter

    return is_untouched_starter(problem, default_file(problem))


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


@contextlib.contextmanager
def _single_keys() -> Iterator[None]:
    if not sys.stdin.isatty():
        yield
        return
    before = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin)
    try:
        yield
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSADRAIN, before)


def _key() -> str:
    """The key pressed within one polling interval, if any."""
    if select.select([sys.stdin] if sys.stdin.isatty() else [], [], [], _POLL_SECONDS)[0]:
        return os.read(sys.stdin.fileno(), 1).decode(errors="ignore").lower() or "q"
    return ""
