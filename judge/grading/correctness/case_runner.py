"""Running one case of one program on one back end, within the budget."""

import enum
import os
from dataclasses import dataclass, replace

from judge.grading.correctness.budget import LIMITS, SimulationBudget
from judge.grading.correctness.counterexample import counterexample
from judge.grading.correctness.inspection import Inspection, inspect
from judge.grading.correctness.suite import Scale, TestSuite
from judge.grading.stage import Failure
from judge.problem.case import Case
from judge.problem.case_spec import CaseSpec
from judge.result import Kind, Verdict, error
from judge.runner.backend import Engine, Program
from judge.runner.runner import Outcome, Runner
from judge.sim.protocol import SimOptions

_THREADS = min(4, len(os.sched_getaffinity(0)))


class Coverage(enum.Enum):
    WHOLE = enum.auto()
    SAMPLED = enum.auto()  # the host code ran, and a sample of the blocks of each large launch
    NONE = enum.auto()  # it was too expensive, so it says nothing


@dataclass(frozen=True)
class Attempt:
    case: Case
    outcome: Outcome
    inspection: Inspection
    coverage: Coverage = Coverage.WHOLE

    @property
    def shows_answers(self) -> bool:
        if self.coverage is Coverage.SAMPLED:
            return self.inspection.compared and not self.outcome.simulated.unfinished_block
        return self.coverage is Coverage.WHOLE


class CaseRunner:
    """With `values` false, outputs are not compared: beside a GPU, the GPU decides those."""

    def __init__(
        self, suite: TestSuite, runner: Runner, program: Program, *, values: bool = True
    ) -> None:
        self.suite, self.runner, self.program, self.values = suite, runner, program, values
        self._engine = runner.backend.capabilities.engine
        limits = LIMITS[self._engine] if values else replace(LIMITS[self._engine], reserve=0)
        self.budget = SimulationBudget(suite.problem, limits)
        self.checks_all = True
        # A harness needs all of the outputs.
        self._may_sample = self._engine is Engine.SIMULATOR and not suite.problem.is_traced
        self._largest: Attempt | None = None

    def can_afford(self, spec: CaseSpec) -> bool:
        if self.budget.skips(spec):
            return self._may_sample and self.suite.scale(spec) is not Scale.SMALL
        if self.suite.scale(spec) is Scale.SMALL or self._engine is not Engine.INTERPRETER:
            return True
        return self._is_cheap(spec) or self.budget.reserve_allowance(spec) > 0

    def run(self, case: Case) -> Attempt:
        """Raises MissingSymbolError if the program cannot be loaded."""
        scale = self.suite.scale(case.spec)
        if scale is Scale.FULL or (scale is Scale.MEDIUM and self.budget.skips(case.spec)):
            return self._run_large(case)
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
        allowance, spent = budget.allowance, budget.spent
        attempt = self.call(case, allowance, limits.most_calls(case.problem, allowance))
        if not attempt.inspection.is_out_of_budget:
            return attempt
        if budget.predicts(case.spec, budget.effort(attempt.outcome)):
            return Attempt(case, attempt.outcome, Inspection(None), Coverage.NONE)
        if attempt.outcome.simulated.warp_instructions < limits.case:
            attempt = self.call(case, limits.case, None)
        most = budget.thin_allowance(case.spec)
        if attempt.inspection.is_out_of_budget and most > limits.case and self._may_sample:
            attempt = self.call(case, most, None, few_checks=True)
            budget.spent = spent  # like a full-size case, it takes nothing from the others
        return attempt

    def _is_cheap(self, spec: CaseSpec) -> bool:
        return self.budget.forecast(spec) <= self.budget.large_allowance(spec)

    def _run_large(self, case: Case) -> Attempt:
        """If a sample shows no answers, the case runs again whole, as far as the reserve allows."""
        if self._engine is Engine.INTERPRETER and not self._is_cheap(case.spec):
            return self._run_from_reserve(case)
        attempt = self._run_whole_or_sampled(case)
        if attempt.shows_answers or attempt.inspection.failure:
            return attempt
        has_long_blocks = attempt.outcome.simulated.unfinished_block > 0
        price = self.budget.limits.long_block_price if has_long_blocks else 1
        again = self._run_from_reserve(case, price)
        return attempt if again.coverage is Coverage.NONE else again

    def _run_whole_or_sampled(self, case: Case) -> Attempt:
        budget, limits, spec = self.budget, self.budget.limits, case.spec
        forecast, allowance = budget.forecast(spec), budget.large_allowance(spec)
        whole = self.values and not budget.skips(spec) and forecast <= limits.doubt * allowance
        most = (2 * allowance if whole else 0) + limits.case
        attempt = self._call_large(case, most, allowance * 3 // 2 if whole else 0)
        outcome, ran_out = attempt.outcome, attempt.inspection.is_out_of_budget
        unfinished = budget.effort(outcome) if ran_out else outcome.simulated.unfinished_block
        too_many_calls = outcome.death is not None and outcome.death.how == "calls"
        if unfinished and whole and not too_many_calls and budget.is_endless(spec, unfinished):
            found = error(Kind.BUDGET, "large_case", instructions=unfinished)
            failure = Failure(Verdict.TIME_LIMIT, (found,), counterexample(case, outcome.printed))
            return Attempt(case, outcome, Inspection(attempt.inspection.failure or failure))
        return self._with_coverage(attempt)

    def _run_from_reserve(self, case: Case, price: int = 1) -> Attempt:
        budget, spent = self.budget, self.budget.spent
        if not (allowance := budget.reserve_allowance(case.spec, price)):
            return Attempt(case, Outcome(), Inspection(None), Coverage.NONE)
        attempt = self._call_large(case, allowance, allowance)
        budget.spent = spent
        budget.reserve -= price * budget.effort(attempt.outcome)
        return self._with_coverage(attempt)

    def _call_large(self, case: Case, most: int, sample_after: int) -> Attempt:
        most_calls = self.budget.limits.most_calls(case.problem, most)
        attempt = self.call(case, most, most_calls, sample_after if self._may_sample else None)
        if attempt.outcome.death and attempt.outcome.report.simulated is None and self._may_sample:
            # The host code may have crashed on values that skipped blocks would have written.
            attempt = self.call(case, most, most_calls)
        if (ran := attempt.outcome.simulated).keeps_unknown or ran.host_saw_unknown:
            self.runner.end_worker()  # what solve keeps between calls is now partly unknown
        return attempt

    def _with_coverage(self, attempt: Attempt) -> Attempt:
        case, outcome = attempt.case, attempt.outcome
        # The simulator's own records count as memory too.
        no_memory = (
            outcome.death and outcome.death.how == "memory" and self._engine is not Engine.GPU
        )
        if attempt.inspection.is_out_of_budget or no_memory:
            return Attempt(case, outcome, Inspection(None), Coverage.NONE)
        if outcome.simulated.skipped_blocks:
            return Attempt(case, outcome, attempt.inspection, Coverage.SAMPLED)
        return attempt

    def call(
        self,
        case: Case,
        allowance: int,
        most_calls: int | None,
        sample_after: int | None = None,
        *,
        few_checks: bool = False,
    ) -> Attempt:
        is_small = self.suite.scale(case.spec) is Scale.SMALL and not few_checks
        options = SimOptions(
            checks=("all" if self.checks_all else "bounds") if is_small else "sampled",
            budget=allowance,
            threads=_THREADS,
            seed=case.spec.seed % (1 << 32),
            sample_after=sample_after,
        )
        outcome = self.runner.run(self.program, case, options, most_calls=most_calls)
        if self.suite.scale(case.spec) is not Scale.FULL:
            self.budget.spent += self.budget.effort(outcome)
        on_gpu = self._engine is Engine.GPU
        inspection = inspect(case, outcome, self.program.build, on_gpu=on_gpu, values=self.values)
        return Attempt(case, outcome, inspection)
