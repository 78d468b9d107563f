"""judge run, judge replay: looking at one case."""

import os
import re
import shlex
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from judge.cli import options
from judge.cli.course import open_history
from judge.cli.naming import load_source, nearby, problem_and_file
from judge.errors import UsageError
from judge.i18n import _

if TYPE_CHECKING:
    from judge.problem.case import Case
    from judge.toolchain.source import Source


class _TakesNegatives(click.Command):
    """In `input=1, -2` the shell splits off `-2`, which is no option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        spaced = [f" {word}" if re.match(r"-[\d.]", word) else word for word in args]
        return super().parse_args(ctx, spaced)


@click.command(cls=_TakesNegatives)
@options.problem
@click.argument(
    "arguments", nargs=-1, type=options.COMPLETES_FILES, metavar="[FILE] [NAME=VALUES]..."
)
@options.device
@options.include
def run(
    problem: str | None, arguments: tuple[str, ...], device: str, include: tuple[str, ...]
) -> None:
    """Run the worked example, or your own values, and show the output and any printf.

    For example: judge run softmax input=1,2,-300
    """
    from judge.learning.values import typed_case

    words = [*filter(None, [problem]), *arguments]
    count = _names_among(words)
    name, file = (*words[:count], None, None)[:2]
    found, file = problem_and_file(name, file)
    case = typed_case(found, words[count:])
    source = load_source(found, file, include)
    status = _show(case, source, device)
    if status == 1 and words[count:] and case.reference.prepares:
        click.echo(
            "\n  " + _("Do your values keep every promise in the statement? Only some are checked.")
        )
    sys.exit(status)


def _names_among(words: list[str]) -> int:
    """How many of the first two words name the problem and the file, and are not values."""
    for count, word in enumerate(words[:2]):
        assigned = "=" in word or "".join(words[count + 1 : count + 2]).startswith("=")
        numbers = re.fullmatch(r"[-+\d\s.,\[\]]+", word)
        if (assigned or numbers) and not os.path.exists(word):
            return count
    return len(words[:2])


@click.command()
@options.problem
@options.file
@click.option("--attempt", type=int, help="Its number in judge history. Default: the last failure.")
@click.option(
    "--write",
    type=click.Path(path_type=Path),
    metavar="NAME.cu",
    help="Write the case as a program for cuda-gdb or compute-sanitizer, and run nothing.",
)
@options.device
@options.include
def replay(
    problem: str | None,
    file: str | None,
    attempt: int | None,
    write: Path | None,
    device: str,
    include: tuple[str, ...],
) -> None:
    """Run an earlier failing case again, and show the output and any printf."""
    from judge.learning.standalone import write_standalone
    from judge.learning.values import stored_case

    found, file = problem_and_file(problem, file)
    failures = open_history(found).failures(found.slug)
    result = next((result for number, result in failures if attempt in (None, number)), None)
    if result is None or result.counterexample is None:
        if attempt is None:
            raise UsageError(
                _(
                    "No attempt at {slug} has left a failing case; see judge history.",
                    slug=found.slug,
                )
            )
        raise UsageError(
            _(
                "No attempt numbered {attempt} at {slug} has left a failing case; see judge "
                "history.",
                attempt=attempt,
                slug=found.slug,
            )
        )
    case = stored_case(found, result.counterexample)
    judged = nearby(Path(result.file)) if os.path.isfile(result.file) else None
    source = load_source(found, file or judged, include)
    if write is None:
        sys.exit(_show(case, source, device))
    data, command = write_standalone(case, source, write, include)
    click.echo(
        _(
            "Wrote {write} and {data}. On a machine with a GPU and the CUDA toolkit:",
            write=write,
            data=data,
        )
    )
    click.echo(f"\n  {shlex.join(command)} && compute-sanitizer ./replay")


def _show(case: "Case", source: "Source", device: str) -> int:
    """Returns the exit status."""
    from judge.grading.single import run_once
    from judge.report.case_terminal import show_case
    from judge.report.progress import progress_line

    with progress_line() as progress:
        shown = run_once(case, source, device, progress)
    show_case(shown, sys.stdout)
    return shown.verdict.exit_status
