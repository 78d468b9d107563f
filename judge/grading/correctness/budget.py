"""How much work the simulator or Triton's interpreter may spend on one program's cases.

Work is counted and not timed, so that a file gets the same cases on every machine. The effort of a
case is its warp-instructions or interpreted steps, plus a price for each launch, copy and fill.
"""

import dataclasses
import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from judge.problem.case_spec import EXAMPLE, CaseSpec
from judge.problem.model import Problem
from judge.runner.backend import Engine
from judge.runner.runner import Outcome

_NO_LIMIT = 1 << 62
_LEAST_TELLING_WORK = 1000  # below this, fixed costs hide how the effort grows
_SHAPES_REPEATED = 20
_TRACED_CALL_FACTOR = 25  # a traced runtime call passes through Python


@dataclass(frozen=True)
class BudgetLimits:
    case: int = _NO_LIMIT  # a case that needs more is too expensive, or an endless loop
    run: int = _NO_LIMIT  # once this is spent, a case gets only `late` more than the cheapest took
    late: int = _NO_LIMIT
    # A large case is run whole if it should take at most `large`, plus `per_element` for each
    # element of its longest array. That includes every streaming kernel, but no large product.
    large: int = _NO_LIMIT
    per_element: int = 0
    # For the large cases that show no answer unless they run whole, as in a sort. They share it.
    reserve: int = 0
    # A case whose blocks are too long to sample runs on few cores, and its effort tends to grow
    # faster than its work. It costs the reserve this many times its effort.
    long_block_price: int = 24
    # These two are for programs whose every case is expensive, as with a huge fixed grid.
    checked: int = _NO_LIMIT  # once this is spent, cases get only the bounds checks
    total: int = _NO_LIMIT  # if the run would take more, there is no verdict
    call: int = 0  # the price of a launch, copy or fill
    doubt: int = 4  # how many times too low a forecast may be

    def call_effort(self, problem: Problem) -> int:
        return self.call * (_TRACED_CALL_FACTOR if problem.is_traced else 1)

    def most_calls(self, problem: Problem, effort: int) -> int | None:
        """Calls get half of the effort, so that they run out well before the host's time does."""
        return effort // (2 * self.call_effort(problem)) if self.call else None


LIMITS = {
    Engine.GPU: BudgetLimits(),
    Engine.SIMULATOR: BudgetLimits(
        case=60_000_000,
        run=150_000_000,
        late=1_000_000,
        large=30_000_000,
        per_element=12,
        reserve=24_000_000_000,
        checked=600_000_000,
        total=2_100_000_000,
        call=240,
    ),
    # About 20,000 steps take a second. Steps grow in jumps, so a forecast is less certain.
    Engine.INTERPRETER: BudgetLimits(
        case=200_000, run=500_000, late=5_000, large=40_000, reserve=1_400_000, doubt=100
    ),
}


class _Passed(NamedTuple):
    work: int
    effort: int
    spec: CaseSpec


class SimulationBudget:
    def __init__(self, problem: Problem, limits: BudgetLimits) -> None:
        self.limits, self._problem = limits, problem
        self._passed: list[_Passed] = []
        self.spent, self.reserve = 0, limits.reserve
        self.too_much = math.inf  # cases with this much work, or more, are skipped
        # The effort of the cheapest case. Skipping one that takes no more would save nothing.
        self.least = 0

    @property
    def allowance(self) -> int:
        """For the next case."""
        limits = self.limits
        return min(limits.case, max(limits.run - self.spent, limits.late + 2 * self.least))

    @property
    def largest(self) -> CaseSpec:
        """Of the cases that passed."""
        return max(self._passed, key=lambda passed: passed.work).spec

    def effort(self, outcome: Outcome) -> int:
        calls = outcome.report.calls * self.limits.call_effort(self._problem)
        return outcome.simulated.warp_instructions + calls

    def note_pass(self, spec: CaseSpec, effort: int) -> None:
        self.least = min(self.least, effort) if self._passed else effort
        self._passed.append(_Passed(self._problem.work(spec.shape), effort, spec))

    def skip_from(self, spec: CaseSpec) -> None:
        self.too_much = min(self.too_much, self._problem.work(spec.shape))

    def skips(self, spec: CaseSpec) -> bool:
        return self._problem.work(spec.shape) >= self.too_much

    def predicts(self, spec: CaseSpec, effort: int) -> bool:
        """Whether the smaller cases predict this effort. If not, it may be an endless loop.

        The effort may depend on the values, so the cases of the same pattern also predict alone.
        """
        if not any(map(self._is_telling, self._passed)):
            return False
        work = self._problem.work(spec.shape)
        smaller = [passed for passed in self._passed if passed.work < work]
        alike = [passed for passed in smaller if passed.spec.pattern == spec.pattern]
        by_pattern = _forecast(alike, work) if any(map(self._is_telling, alike)) else 0
        return self.limits.doubt * max(_forecast(smaller, work), by_pattern) > effort

    def forecast(self, spec: CaseSpec) -> float:
        """The effort of a large case, in proportion to the passed case nearest to it in shape."""

        def distance(passed: _Passed) -> float:
            pairs = zip(spec.shape.values(), passed.spec.shape.values(), strict=True)
            return sum(abs(math.log((own + 1) / (other + 1))) for own, other in pairs)

        nearest = min(filter(self._is_telling, self._passed), key=distance, default=None)
        return (
            nearest.effort * self._problem.work(spec.shape) / max(nearest.work, 1) if nearest else 0
        )

    def is_endless(self, spec: CaseSpec, effort: int) -> bool:
        """Whether this much unfinished work is far more than a whole large case should take."""
        return 0 < self.limits.doubt * self.forecast(spec) <= effort and not self.predicts(
            spec, effort
        )

    def thin_allowance(self, spec: CaseSpec) -> int:
        """On a thin shape most of each tile is empty, so the work says little about the effort.

        The nearest shape that passed predicts it better.
        """
        doubt = self.limits.doubt
        return int(min(doubt**2 * self.forecast(spec), 2 * doubt * self.limits.case))

    def reserve_allowance(self, spec: CaseSpec, price: int = 1) -> int:
        """What the reserve can spare for this case. It is zero if that would not be enough."""
        forecast, left = self.forecast(spec), self.reserve // price
        most = self.limits.doubt * max(forecast, self.limits.case)
        return int(min(most, left)) if 0 < forecast <= left else 0

    def large_allowance(self, spec: CaseSpec) -> int:
        return self.limits.large + self.limits.per_element * self._problem.elements(spec.shape)

    def replacements(self) -> Iterator[CaseSpec]:
        """Cheap cases to run in place of those that were skipped: old shapes with new values."""
        passed = sorted(self._passed, key=lambda passed: passed.effort)
        cheap = [p.spec for p in passed if p.spec.pattern != EXAMPLE][:_SHAPES_REPEATED]
        for turn, spec in enumerate(itertools.cycle(cheap), 1):
            yield dataclasses.replace(spec, seed=spec.seed + (turn << 20))

    def _is_telling(self, passed: _Passed) -> bool:
        """A tiny case says little about larger ones, unless it was expensive too."""
        return passed.work >= _LEAST_TELLING_WORK or 10 * passed.effort > self.limits.case


def _forecast(smaller: Sequence[_Passed], work: int) -> float:
    """Extends the power of the work, between 1 and 3, that the effort has followed so far."""
    costs = [(passed.work, passed.effort) for passed in smaller if passed.work]
    if not costs:
        return 0
    last_work, last = max(costs)
    early_work, early = max((c for c in costs if 4 * c[0] <= last_work), default=(0, 0))
    growth = math.log(last / early) / math.log(last_work / early_work) if early and last else 1
    forecast: float = last * (work / last_work) ** min(max(growth, 1), 3)
    return forecast
