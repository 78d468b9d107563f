"""Sharing the simulator's time among a program's cases: by count, to be the same everywhere.

Effort is in warp-instructions, and a launch, copy or fill counts as those that take as long.
"""

import dataclasses
import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from judge.problem.case import EXAMPLE, CaseSpec
from judge.problem.model import Problem
from judge.runner.runner import Outcome

CASE_BUDGET = 60_000_000
RUN_RATION = 150_000_000  # after which a case gets little more than the cheapest took
LATE_BUDGET = 1_000_000
CALL_EFFORT, WATCHED_CALL_EFFORT = 240, 6000
_LEAST_TELLING_WORK = 1000  # below it, fixed costs hide how the effort grows
_DOUBT = 4  # how far short a forecast may fall
_SHAPES_REPEATED = 20


class _Passed(NamedTuple):
    work: int
    effort: int
    spec: CaseSpec


class Ration:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._passed: list[_Passed] = []
        self.spent = 0

    @property
    def least(self) -> int:
        """The effort of the cheapest case. Leaving out one that takes no more saves nothing."""
        return min((passed.effort for passed in self._passed), default=0)

    @property
    def budget(self) -> int:
        """For the next case."""
        return min(CASE_BUDGET, max(RUN_RATION - self.spent, LATE_BUDGET + 2 * self.least))

    @property
    def largest(self) -> CaseSpec:
        """Of the cases that passed."""
        return max(self._passed, key=lambda passed: passed.work).spec

    def effort(self, outcome: Outcome) -> int:
        calls: int = (outcome.report or {}).get("calls", 0)
        instructions: int = outcome.simulated.get("warp_instructions", 0)
        return instructions + calls * _call_effort(self._problem)

    def note_pass(self, spec: CaseSpec, effort: int) -> None:
        self._passed.append(_Passed(self._problem.work(spec.shape), effort, spec))

    def foretells(self, spec: CaseSpec, effort: int) -> bool:
        """Whether the smaller cases lead one to expect this effort. If not, it may be a loop.

        The work may depend on the values, so those of the same pattern are also asked alone.
        """
        if all(passed.work < _LEAST_TELLING_WORK for passed in self._passed):
            return False
        work = self._problem.work(spec.shape)
        smaller = [passed for passed in self._passed if passed.work < work]
        alike = [passed for passed in smaller if passed.spec.pattern == spec.pattern]
        telling = any(passed.work >= _LEAST_TELLING_WORK for passed in alike)
        foretold = max(_forecast(smaller, work), _forecast(alike, work) if telling else 0)
        return _DOUBT * foretold > effort

    def stand_ins(self) -> Iterator[CaseSpec]:
        passed = sorted(self._passed, key=lambda passed: passed.effort)
        cheap = [p.spec for p in passed if p.spec.pattern != EXAMPLE][:_SHAPES_REPEATED]
        return repeated(cheap)


def repeated(specs: Sequence[CaseSpec]) -> Iterator[CaseSpec]:
    """These shapes again and again, with new values."""
    for turn, spec in enumerate(itertools.cycle(specs), 1):
        yield dataclasses.replace(spec, seed=spec.seed + (turn << 20))


def most_calls(problem: Problem, budget: int) -> int:
    """Calls get half a budget, so that they run out well before the host's time does."""
    return budget // (2 * _call_effort(problem))


def _call_effort(problem: Problem) -> int:
    return WATCHED_CALL_EFFORT if problem.is_watched else CALL_EFFORT


def _forecast(smaller: Sequence[_Passed], work: int) -> float:
    """By the power of the work, from the first to the third, that the effort has followed."""
    costs = [(passed.work, passed.effort) for passed in smaller if passed.work]
    if not costs:
        return 0
    last_work, last = max(costs)
    early_work, early = max((c for c in costs if 4 * c[0] <= last_work), default=(0, 0))
    growth = math.log(last / early) / math.log(last_work / early_work) if early and last else 1
    foretold: float = last * (work / last_work) ** min(max(growth, 1), 3)
    return foretold
