"""The correctness stage. On a GPU, the simulator runs the same suite beside it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from judge.errors import JudgeError
from judge.grading.compile.builds import Builds
from judge.grading.compile.checks import failed_build
from judge.grading.correctness.case_runner import CaseRunner
from judge.grading.correctness.groups import with_checker
from judge.grading.correctness.inspection import is_hidden_by_hardware
from judge.grading.correctness.rules import broken_rule
from judge.grading.correctness.sanitizer import sanitize
from judge.grading.correctness.shrinking import smallest_failure
from judge.grading.correctness.suite import Scale, TestSuite
from judge.grading.correctness.suite_run import SuiteResult, SuiteRun
from judge.grading.events import Event, Step
from judge.grading.request import Rules
from judge.grading.scope import Scope
from judge.grading.stage import Failure, StageResult
from judge.problem.case import Case
from judge.problem.case_spec import CaseSpec
from judge.problem.model import LIBRARIES
from judge.result import GroupStatus, Kind, error, note
from judge.runner.backend import Engine
from judge.runner.runner import Runner


@dataclass(frozen=True)
class _Run:
    runner: CaseRunner
    result: SuiteResult


class CorrectnessStage:
    """Making one starts its workers and its large cases, while the compiler is still running."""

    def __init__(
        self,
        scope: Scope,
        builds: Builds,
        suite: TestSuite,
        rules: Rules,
        first: Sequence[CaseSpec],
    ) -> None:
        self._scope, self._builds, self._suite, self._rules = scope, builds, suite, rules
        problem, main, checker = suite.problem, builds.targets.main, builds.targets.checker
        self._first = [
            spec
            for spec in dict.fromkeys(first)
            if problem.allows(spec.shape) and suite.scale(spec) is Scale.SMALL
        ]
        self._failed_at = math.inf  # the work of the case that failed on the main device
        self._opening = scope.runner(main.backend, problem, suite.largest, builds.linkage)
        self._checker = scope.runner(checker.backend, problem, suite.largest) if checker else None
        if rules.full_size and main.backend.capabilities.engine is not Engine.INTERPRETER:
            suite.make_ahead(suite.full_size)

    @property
    def runner(self) -> Runner:
        return self._opening.result()

    def run(self) -> StageResult:
        checking = self._scope.start(self._run_checker) if self._checker else None

        def found_beside(_: Case) -> bool:
            if self._rules.all_groups or checking is None or not checking.done():
                return False
            return _with_hidden_fault(checking.result()) is not None

        runner = CaseRunner(self._suite, self.runner, self._builds.main.result())
        result = SuiteRun(runner, self._rules, self._scope.emit).run(self._first, found_beside)
        if result.failure and not self._rules.all_groups:
            example = result.failure.counterexample
            self._failed_at = self._suite.problem.work(example.sizes) if example else 0
        return self._decide(_Run(runner, result), checking.result() if checking else None)

    def _run_checker(self) -> _Run | Failure:
        """A Failure says why the checker cannot run this file."""
        assert self._checker is not None and self._builds.checker is not None
        try:
            program = self._builds.checker.result()
            if not program.build.succeeded:
                return failed_build(program.build, self._suite.problem, LIBRARIES)
            runner = CaseRunner(self._suite, self._checker.result(), program, values=False)
            return _Run(
                runner, SuiteRun(runner, self._rules).run(self._first, self._is_past_failure)
            )
        except JudgeError as trouble:
            return Failure.from_error(trouble)

    def _is_past_failure(self, case: Case) -> bool:
        """The checker may find the cause of a failure, but not in cases that are much larger."""
        is_small = self._suite.scale(case.spec) is Scale.SMALL
        return not is_small and case.problem.work(case.sizes) > self._failed_at

    def _decide(self, main: _Run, beside: _Run | Failure | None) -> StageResult:
        hidden = _with_hidden_fault(beside)
        decisive, groups = hidden or main, main.result.groups
        if hidden:
            groups = with_checker(groups, hidden.result.groups)
        warnings = [*main.result.warnings]
        warnings += beside.result.warnings if isinstance(beside, _Run) else ()
        distinct = {(found.kind, found.file, found.line): found for found in warnings}
        ran = StageResult(
            findings=tuple(distinct.values()), cases=decisive.result.count, groups=groups
        )
        techniques = _techniques(main, beside)
        failure = decisive.result.failure
        # Partial credit too must come from a file that keeps the rules.
        earns = self._rules.all_groups and any(g.status is GroupStatus.PASSED for g in groups)
        if failure is None or (earns and failure.verdict.decided):
            is_python = self._builds.source.language == "python"
            if broken := broken_rule(self._suite.problem, main.result, techniques, is_python):
                return ran.then(StageResult(broken))
        if failure:
            return ran.then(self._explain(decisive, failure))
        passed = StageResult(
            findings=main.result.not_reached,
            checks=main.runner.runner.backend.capabilities.checks,
            worst_error=main.result.worst_error,
            techniques=techniques,
        )
        return ran.then(passed).then(self._hidden_faults_checked(main, beside))

    def _explain(self, run: _Run, failure: Failure) -> StageResult:
        self._scope.emit(Event(Step.SHRINKING))
        again = 0 < run.result.count <= len(self._first)
        notes = (note(Kind.EARLIER_CASE, "failed_again"),) if again else ()
        return StageResult(smallest_failure(run.runner, failure), notes)

    def _hidden_faults_checked(self, main: _Run, beside: _Run | Failure | None) -> StageResult:
        """After a GPU has passed every case: what was checked that hardware does not show."""
        backend = main.runner.runner.backend
        if backend.gpu is None:
            return StageResult()
        if isinstance(beside, _Run) and beside.result.failure is None:
            checks = beside.runner.runner.backend.capabilities.checks
            return StageResult(
                checks=tuple(c for c in checks if c not in backend.capabilities.checks)
            )
        if self._suite.problem.links:  # the kernels are the library's, and not the learner's
            return StageResult()
        obstacle = beside.result.failure if isinstance(beside, _Run) else beside
        reason = (obstacle.findings[0] if obstacle else error(Kind.UNSUPPORTED, "pycuda")).phrase
        if self._builds.source.language == "python":
            return StageResult(findings=(note(Kind.CHECKS_SKIPPED, "python", reason=reason),))
        self._scope.emit(Event(Step.SANITIZING))
        tools, failure = sanitize(self._scope, self._suite, self._builds)
        skipped = (
            note(Kind.CHECKS_SKIPPED, "sanitizer", tools=[*map(str, tools)], reason=reason)
            if tools
            else note(Kind.CHECKS_SKIPPED, "guard_zones", reason=reason)
        )
        return StageResult(failure or main.result.copied_answer, (skipped,), checks=tools)


def _with_hidden_fault(beside: _Run | Failure | None) -> _Run | None:
    """The checker's run, if it found a fault that counts whatever the GPU's results are."""
    if isinstance(beside, _Run) and is_hidden_by_hardware(beside.result.failure):
        return beside
    return None


def _techniques(main: _Run, beside: _Run | Failure | None) -> frozenset[str] | None:
    """Only the simulator sees them, and only if it can run the file."""
    for run in (main, beside):
        if (
            isinstance(run, _Run)
            and run.runner.runner.backend.capabilities.engine is Engine.SIMULATOR
        ):
            failure = run.result.failure
            return None if failure and not failure.verdict.decided else run.result.techniques
    return None
