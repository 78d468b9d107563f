"""What a page can ask for, and the work behind each request that gives no verdict."""

import dataclasses
import functools
import os
from pathlib import Path
from typing import Literal

from msgspec import Struct

from judge.errors import UsageError
from judge.grading.single import run_once
from judge.i18n import _
from judge.learning.tracing import check_size, trace_case
from judge.learning.values import stored_case, typed_case
from judge.learning.walkthrough import compare
from judge.problem.case import Case
from judge.problem.explanation import explained
from judge.problem.model import Problem
from judge.profiling import profiler
from judge.profiling.assembly import assembly
from judge.result import Counterexample, Result
from judge.toolchain.source import Source
from judge.web.tasks import Work

_MOST_TYPED = 100_000  # characters


class Order(Struct):
    kind: Literal["run", "test", "submit", "trace", "profile", "sass", "ptx", "compare"]
    language: str = ""
    values: str = ""  # the learner's own, for run and trace
    attempt: int | None = None  # whose failing case to use instead
    as_attempted: bool = False  # with the code of that attempt, and not the present file
    step: str = ""  # the model answer to compare with

    @property
    def is_judged(self) -> bool:
        return self.kind in ("test", "submit")

    def check(self) -> None:
        if len(self.values) > _MOST_TYPED:
            raise UsageError(
                _(
                    "The values are longer than the limit of {most_typed:,} characters.",
                    most_typed=_MOST_TYPED,
                )
            )


def failing_case(problem: Problem, number: int, result: Result) -> Counterexample:
    if result.counterexample is None:
        raise UsageError(_("Attempt {number} left no failing case.", number=number))
    check_size(problem, result.counterexample.sizes)
    return result.counterexample


def work_for(
    problem: Problem, order: Order, source: Source, device: str, failing: Counterexample | None
) -> Work:
    def case() -> Case:
        return stored_case(problem, failing) if failing else typed_case(problem, [order.values])

    match order.kind:
        case "run":
            return functools.partial(run_once, case(), source, device)
        case "trace":
            return functools.partial(trace_case, case(), source)
        case "profile":
            return functools.partial(profiler.profile, problem, _named_briefly(source), device)
        case "compare":
            if (original := explained(problem)) is None:
                raise UsageError(
                    _("{slug} has no model answers to compare with here.", slug=problem.slug)
                )
            return functools.partial(compare, original, order.step, _named_briefly(source), device)
    return functools.partial(assembly, problem, source, device, ptx=order.kind == "ptx")


def _named_briefly(source: Source) -> Source:
    folder = source.path.parent
    origins = {name: Path(os.path.relpath(path, folder)) for name, path in source.origins.items()}
    return dataclasses.replace(source, path=Path(source.path.name), origins=origins)
