"""Running the interpreter's coming cases in other workers, since each one uses a single core.

Only a case that passes there is taken over, so every failure still comes from the one worker that
goes through the suite in order.
"""

import contextlib
import dataclasses
import threading
from collections.abc import Iterator
from concurrent.futures import Future

from judge.errors import JudgeError
from judge.grading.correctness.case_runner import Attempt, CaseRunner
from judge.grading.correctness.suite import TestSuite
from judge.problem.case import Case
from judge.problem.case_spec import CaseSpec
from judge.runner.backend import Program
from judge.runner.runner import MissingSymbolError, Runner


class ReadAheadRunner(CaseRunner):
    """It does not compare outputs. Other threads lend it their workers through `help`."""

    def __init__(self, suite: TestSuite, runner: Runner, program: Program) -> None:
        super().__init__(suite, runner, program, values=False)
        self._taken: dict[CaseSpec, Future[Attempt | None] | None] = {}  # None: by this runner
        self._lock, self.finished = threading.Lock(), threading.Event()

    def help(self, opening: "Future[Runner]") -> None:
        with contextlib.suppress(JudgeError, MissingSymbolError):
            other = CaseRunner(self.suite, opening.result(), self.program, values=False)
            cases = self._ordinary_cases()
            # What solve keeps from its first call must be the same in every worker.
            if not self._try(other, next(cases)):
                return
            for case in cases:
                if self.finished.is_set():
                    return
                if self.budget.skips(case.spec) or not (result := self._take(case.spec)):
                    continue
                attempt = None
                try:
                    attempt = self._try(other, case)
                finally:
                    result.set_result(attempt)

    def call(
        self,
        case: Case,
        allowance: int,
        most_calls: int | None,
        sample_after: int | None = None,
        *,
        few_checks: bool = False,
    ) -> Attempt:
        with self._lock:
            result, self._taken[case.spec] = self._taken.get(case.spec), None
        attempt = result.result() if result else None
        if attempt and (effort := self.budget.effort(attempt.outcome)) <= allowance:
            self.budget.spent += effort
            return attempt
        return super().call(case, allowance, most_calls, sample_after, few_checks=few_checks)

    def _ordinary_cases(self) -> Iterator[Case]:
        yield from self.suite.small_cases()
        yield from self.suite.medium_cases()

    def _take(self, spec: CaseSpec) -> "Future[Attempt | None] | None":
        with self._lock:
            if spec in self._taken:
                return None
            result = self._taken[spec] = Future()
            return result

    def _try(self, other: CaseRunner, case: Case) -> Attempt | None:
        attempt = other.call(case, self.budget.allowance, None)
        if attempt.inspection.failure:
            return None
        # The arrays are views, which that worker's next call overwrites.
        outcome = dataclasses.replace(attempt.outcome, arrays={}, guards={})
        return dataclasses.replace(attempt, outcome=outcome)
