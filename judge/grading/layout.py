"""Shaped or flat tensors. Some problems take a Triton file that is right with either.

We give tensors their shapes. LeetGPU passes the same arrays flat, and nothing in a file says
which it was written for.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from judge.problem.model import Problem
from judge.result import Verdict
from judge.runner.targets import Targets

_Value = TypeVar("_Value")
_EARLY_CASES = 50  # a file for the other layout fails long before this


def with_either_layout(
    problem: Problem,
    targets: Targets,
    work: Callable[[Targets], _Value],
    progress: Callable[[_Value], tuple[Verdict, int]],
) -> _Value:
    """The result of the layout with which the file gets further, by its verdict and its cases."""
    shaped = work(targets)
    verdict, cases = progress(shaped)
    may_differ = problem.flat_tensors and targets.main.language.name == "triton"
    if not may_differ or not _is_wrong(verdict) or cases > _EARLY_CASES:
        return shaped
    checker = targets.checker and replace(targets.checker, flat=True)
    flat = work(replace(targets, main=replace(targets.main, flat=True), checker=checker))
    flat_verdict, flat_cases = progress(flat)
    return shaped if _is_wrong(flat_verdict) and flat_cases <= cases else flat


def _is_wrong(verdict: Verdict) -> bool:
    return verdict.decided and verdict not in (Verdict.ACCEPTED, Verdict.TOO_SLOW)
