"""judge submit, judge test."""

import dataclasses
import os
import shlex
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from judge.cli import options
from judge.cli.course import mention_workspace, open_history
from judge.cli.naming import problem_and_file

if TYPE_CHECKING:
    from judge.problem.model import Problem
    from judge.result import Result


def _judging(command: Callable[..., None]) -> click.Command:
    for decorate in (
        *(options.as_json, options.include, options.seed, options.musa_card, options.device),
        *(options.file, options.problem),
    ):
        command = decorate(command)
    return click.command()(command)


@_judging
def submit(**arguments: Any) -> None:
    """Check a solution's answers, then its speed.

    PROBLEM is a name or a folder, by default this folder. FILE defaults to its solution.*.
    """
    sys.exit(_judge_and_show(speed=True, **arguments).verdict.exit_status)


@_judging
def test(**arguments: Any) -> None:
    """Check a solution's answers only.

    PROBLEM is a name or a folder, by default this folder. FILE defaults to its solution.*.
    """
    sys.exit(_judge_and_show(speed=False, **arguments).verdict.exit_status)


def _judge_and_show(
    problem: str | None, file: str | None, as_json: bool, **settings: Any
) -> "Result":
    found, path = problem_and_file(problem, file)
    result = judge_and_record(found, path, **settings)
    if as_json:
        click.echo(result.to_json())
    else:
        show_attempt(result, [word for word in (problem, file) if word], **settings)
        if path is None and is_unbegun(result):
            mention_workspace()
    return result


def is_unbegun(result: "Result") -> bool:
    return any(finding.kind == "untouched_starter" for finding in result.findings)


def judge_and_record(
    problem: "Problem",
    file: str | None,
    *,
    seed: int | None = None,
    fresh_seed: int | None = None,
    **settings: Any,
) -> "Result":
    """Earlier failing cases go first, unless `seed` asks for an exact repeat of some run."""
    from judge.grading import pipeline
    from judge.report.progress import progress_line

    history = open_history(problem)
    first = history.failing_cases(problem.slug, problem.digest) if seed is None else []
    seed = fresh_seed if seed is None else seed
    with progress_line() as progress:
        result = pipeline.submit(
            problem, file, seed=seed, first=first, progress=progress, **settings
        )
    if not is_unbegun(result):
        command = "submit" if settings["speed"] else "test"
        history.record(dataclasses.replace(result, file=os.path.abspath(result.file)), command)
    return result


def show_attempt(result: "Result", typed: list[str], **settings: Any) -> None:
    """`typed` names the problem and the file, for the command that repeats the run."""
    from judge.report.terminal import show_result

    words = typed + [word for folder in settings["include"] for word in ("-I", folder)]
    words += ["--device", settings["device"]] if settings["device"] != "auto" else []
    words += ["--musa-card", settings["musa_card"]] if settings.get("musa_card") else []
    remembered = any(finding.kind == "earlier_case" for finding in result.findings)
    remembered = remembered and not settings.get("musa_card")  # which replay does not take
    command = "submit" if settings["speed"] else "test"
    again = ["replay", *words] if remembered else [command, *words, "--seed", str(result.seed)]
    show_result(result, sys.stdout, shlex.join(["judge", *again]))
