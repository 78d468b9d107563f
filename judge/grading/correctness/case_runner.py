"""Running one case of one program on one back end, within the budget."""

import enum
import os
from dataclasses import dataclass

from judge.grading.correctness.budget import LIMITS, SimulationBudget
from judge.grading.correctness.inspection import Inspection, inspect
from judge.grading.correctness.suite import Scale, TestSuite
from judge.problem.case import Case
from judge.problem.case_spec import CaseSpec
from judge.runner.backend import Program
from judge.runner.runner import Outcome, Runner
from judge.sim.protocol import SimOptions

_THREADS = min(4, len(os.sched_getaffinity(0)))


class Coverage(enum.Enum):
    WHOLE = enum.auto()
    NONE = enum.auto()  # it was too expensive, so it says nothing


@dataclass(frozen=True)
class Attempt:
    case: Case
    outcome: Outcome
    inspection: Inspection
    coverage: Coverage = Coverage.WHOLE


class CaseRunner:
    """With `values` false, outputs are not compared: beside a GPU, the GPU decides those."""

    def __init__(
        self, suite: TestSuite, runner: Runner, program: Program, *, values: bool = True
    ) -> None:
        self.suite, self.runner, self.program, self.values = suite, runner, program, values
        self.budget = SimulationBudget(suite.problem, LIMITS[runner.backend.capabilities.engine])
        self.checks_all = True
        self._largest: Attempt | None = None

    def can_afford(self, spec: CaseSpec) -> bool:
        if self.budget.skips(spec):
            return False
        is_full_size = self.suite.scale(spec) is Scale.FULL
        return not is_full_size or self.budget.forecast(spec) <= self.budget.limits.full_size

    def run(self, case: Case) -> Attempt:
        """Raises MissingSymbolError if the program cannot be loaded."""
        scale = self.suite.scale(case.spec)
        if scale is Scale.FULL:
            return self._run_full_size(case)
        # The check for host compute may ask for the largest case early. It still runs only once.
        if scale is Scale.MEDIUM and case is self.suite.largest_simulated:
            self._largest = self._largest or self._run_ordinary(case)
            return self._largest
        return self._run_ordinary(case)

    def run_muted(self, case: Case) -> Outcome:
        options = SimOptions("bounds", self.budget.limits.case)
        return self.runner.run(self.program, case, options, muted=True)

    def _run_ordinary(self, case: Case) -> Attempt:
        """A case that overruns its allowance for no known reason runs again, with the most."""
        budget, limits = self.budget, self.budget.limits
        allowance = budget.allowance
        attempt = self._call(case, allowance, limits.most_calls(case.problem, allowance))
        if not attempt.inspection.is_out_of_budget:
            return attempt
        if budget.predicts(case.spec, budget.effort(attempt.outcome)):
            return Attempt(case, attempt.outcome, Inspection(None), Coverage.NONE)
        if attempt.outcome.simulated.warp_instructions < limits.case:
            return self._call(case, limits.case, None)
        return attempt

    def _run_full_size(self, case: Case) -> Attempt:
        limits = self.budget.limits
        attempt = self._call(
            case, limits.full_size, limits.most_calls(case.problem, limits.full_size)
        )
        if attempt.inspection.is_out_of_budget:
            return Attempt(case, attempt.outcome, Inspection(None), Coverage.NONE)
        return attempt

    def _call(self, case: Case, allowance: int, most_calls: int | None) -> Attempt:
        is_small = self.suite.scale(case.spec) is Scale.SMALL
        options = SimOptions(
            "all" if is_small and self.checks_all else "bounds", allowance, threads=_THREADS
        )
        outcome = self.runner.run(self.program, case, options, most_calls=most_calls)
        self.budget.spent += self.budget.effort(outcome)
        on_gpu = self.runner.backend.gpu is not None
        inspection = inspect(case, outcome, self.program.build, on_gpu=on_gpu, values=self.values)
        return Attempt(case, outcome, inspection)
