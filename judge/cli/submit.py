"""judge submit, judge test."""

import shlex
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import click

from judge.cli import options
from judge.cli.course import mention_workspace, open_history
from judge.cli.naming import load_source, problem_and_file
from judge.errors import UsageError
from judge.i18n import _

if TYPE_CHECKING:
    from judge.grading.session import Session
    from judge.problem.model import Problem
    from judge.result import Result


@dataclass(frozen=True)
class Settings:
    """What the command line says about how to judge."""

    speed: bool
    device: str
    include: tuple[str, ...]
    allow: tuple[str, ...]
    musa_card: str | None = None

    @property
    def command(self) -> str:
        return "submit" if self.speed else "test"


def _judging(command: Callable[..., None]) -> click.Command:
    for decorate in (
        *(options.as_json, options.allow, options.include, options.seed, options.musa_card),
        *(options.device, options.file, options.problem),
    ):
        command = decorate(command)
    return click.command()(command)


@click.option("--to", metavar="URL", help="Hand it in to a course server, and judge it there.")
@_judging
def submit(to: str | None, **arguments: Any) -> None:
    """Check a solution's answers, then its speed.

    PROBLEM is a name or a folder, by default this folder. FILE defaults to its solution.*.
    """
    result = _judge_and_show(speed=True, **arguments) if to is None else _hand_in(to, **arguments)
    sys.exit(result.verdict.exit_status)


@_judging
def test(**arguments: Any) -> None:
    """Check a solution's answers only.

    PROBLEM is a name or a folder, by default this folder. FILE defaults to its solution.*.
    """
    sys.exit(_judge_and_show(speed=False, **arguments).verdict.exit_status)


def _hand_in(
    url: str,
    problem: str | None,
    file: str | None,
    include: tuple[str, ...],
    as_json: bool,
    **local: Any,
) -> "Result":
    from judge.cli.remote import submit_to

    if given := [name for name, value in local.items() if value not in (None, (), "auto")]:
        option = given[0].replace("_", "-")
        raise UsageError(
            _(
                "--{option} cannot go with --to: the assignment says how it is judged.",
                option=option,
            )
        )
    return submit_to(url, problem, file, include, as_json)


def _judge_and_show(
    problem: str | None, file: str | None, as_json: bool, seed: int | None, **flags: Any
) -> "Result":
    from judge.grading.request import random_seed
    from judge.grading.session import Session
    from judge.learning.attempts import is_untouched

    settings = Settings(**flags)
    found, path = problem_and_file(problem, file)
    chosen = random_seed() if seed is None else seed
    with Session(reuse=False) as session:
        result = judge_and_record(session, found, path, settings, chosen, exact=seed is not None)
    if as_json:
        click.echo(result.to_json())
    else:
        show_attempt(found, result, [word for word in (problem, file) if word], settings)
        if settings.speed and result.verdict == "accepted":
            _offer_explanation(found, problem)
        if path is None and is_untouched(result):
            mention_workspace()
    return result


def _offer_explanation(problem: "Problem", typed: str | None) -> None:
    from judge.problem.explanation import explained

    if sys.stdout.isatty() and explained(problem):
        command = shlex.join(["judge", "explain", *filter(None, [typed])])
        offer = _("To see the model answers: {command}", command=command)
        click.echo(options.styled(f"\n  {offer}", dim=True))


def judge_and_record(
    session: "Session",
    problem: "Problem",
    file: str | None,
    settings: Settings,
    seed: int,
    *,
    exact: bool = False,
) -> "Result":
    from judge.grading.request import JudgeRequest, ProblemId, Rules
    from judge.learning.attempts import judge_attempt
    from judge.report.progress import progress_line

    request = JudgeRequest(
        ProblemId.of(problem),
        load_source(problem, file, settings.include),
        seed,
        settings.device,
        Rules(speed=settings.speed, libraries=_libraries(problem, settings.allow)),
        settings.musa_card,
    )
    with progress_line() as progress:
        return judge_attempt(session, open_history(problem), request, progress, exact=exact)[1]


def _libraries(problem: "Problem", allow: tuple[str, ...]) -> tuple[str, ...]:
    from judge.files.document import suggestion
    from judge.problem.model import LIBRARIES

    names = [name for words in allow for name in words.lower().replace(",", " ").split()]
    for name in names:
        if name not in LIBRARIES:
            raise UsageError(
                _(
                    "--allow does not know {name}; {suggestion}",
                    name=name,
                    suggestion=suggestion(name, LIBRARIES),
                )
            )
    return (*problem.libraries, *names)


def show_attempt(
    problem: "Problem", result: "Result", typed: list[str], settings: Settings
) -> None:
    """`typed` names the problem and the file, for the command that repeats the run."""
    from judge.report.terminal import show_result
    from judge.result import Kind

    words = typed + [word for folder in settings.include for word in ("-I", folder)]
    words += ["--device", settings.device] if settings.device != "auto" else []
    # Only `judge replay` repeats a case from an earlier attempt, and it cannot imitate a MUSA GPU.
    remembered = any(finding.kind == Kind.EARLIER_CASE for finding in result.findings)
    if remembered and not settings.musa_card:
        again = ["replay", *words]
    else:
        words += [word for library in settings.allow for word in ("--allow", library)]
        words += ["--musa-card", settings.musa_card] if settings.musa_card else []
        again = [settings.command, *words, "--seed", str(result.seed)]
    show_result(result, sys.stdout, shlex.join(["judge", *again]), folder=problem.folder)
