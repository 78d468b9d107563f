"""judge explain."""

import sys
from typing import TYPE_CHECKING

import click

from judge.cli import options
from judge.cli.course import language_option, open_history, reading_language
from judge.cli.naming import load_source, problem_and_file
from judge.errors import UsageError
from judge.i18n import _

if TYPE_CHECKING:
    from judge.learning.history import Attempt, History
    from judge.problem.model import Problem
    from judge.toolchain.source import Source


@click.command()
@options.problem
@options.file
@options.device
@options.include
@language_option
@click.option("--force", is_flag=True, help="Show it although the problem is not solved yet.")
def explain(
    problem: str | None,
    file: str | None,
    device: str,
    include: tuple[str, ...],
    lang: str | None,
    force: bool,
) -> None:
    """Walk through the model answers of a problem that you have solved.

    It ends by comparing FILE, or else your fastest accepted file, with the next tier's answer.
    """
    from judge.learning.walkthrough import next_step

    posed, file = problem_and_file(problem, file)
    history = open_history(posed)
    attempts = history.attempts(posed.slug)
    original = explained_or_refused(posed)
    solving = [attempt for attempt in attempts if attempt.solves]
    if not (force or solving):
        raise UsageError(
            _(
                "The explanation shows the answers, so it opens when judge submit has "
                "accepted {slug}. Try judge hint first, or pass --force.",
                slug=posed.slug,
            )
        )
    source = load_source(posed, file, include) if file else _fastest(solving, history)
    show_steps(original, lang or reading_language(posed))
    if source and original.speed:
        _compare(original, next_step(original, attempts), source, device)


def explained_or_refused(problem: "Problem") -> "Problem":
    from judge.problem.explanation import explained

    if not problem.explain:
        raise UsageError(
            _("Your course has turned off the explanation of {slug}.", slug=problem.slug)
        )
    if (original := explained(problem)) is None:
        raise UsageError(
            _(
                "This copy of {slug} has no explanation. If it is a built-in problem, update "
                "your workspace with judge init.",
                slug=problem.slug,
            )
        )
    return original


def show_steps(original: "Problem", language: str) -> None:
    from judge.learning.walkthrough import steps
    from judge.learning.walkthrough_wording import steps_markdown
    from judge.report.terminal import show_markdown
    from judge.translation.problem_texts import problem_title

    show_markdown(steps_markdown(problem_title(original), steps(original, language)), sys.stdout)


def _fastest(solving: "list[Attempt]", history: "History") -> "Source | None":
    for attempt in sorted(solving, key=lambda each: (each.ratio or float("inf"), -each.id)):
        if (result := history.result(attempt.id)) and (source := history.source(result)):
            return source
    return None


def _compare(original: "Problem", step: str, source: "Source", device: str) -> None:
    from rich.text import Text

    from judge.learning.walkthrough import compare
    from judge.learning.walkthrough_wording import comparison_notes, comparison_table
    from judge.report.progress import progress_line
    from judge.report.terminal import BLANK, finding_lines, print_lines, table_lines
    from judge.report.wording import printable

    title = Text(
        printable(_("Your {name} beside {step}", name=source.path.name, step=step)), "bold"
    )
    print_lines([BLANK, (0, title)], sys.stdout)
    try:
        with progress_line() as progress:
            compared = compare(original, step, source, device, progress)
    except UsageError as error:  # such as a Python file, which cannot be profiled
        print_lines([(2, Text(str(error)))], sys.stdout)
        return
    if compared.model.verdict:
        lines = [
            line
            for found in compared.model.findings
            for line in finding_lines(found, original.folder)
        ]
    else:
        notes = [(2, Text(printable(note))) for note in comparison_notes(compared)]
        lines = [*table_lines(*comparison_table(compared)), BLANK, *notes]
    print_lines(lines, sys.stdout)
