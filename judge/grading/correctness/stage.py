"""The correctness stage. On a GPU, the simulator runs the same suite beside it."""

import contextlib
import functools
import math
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

from judge.errors import JudgeError
from judge.grading.compile.builds import Builds
from judge.grading.compile.checks import failed_build
from judge.grading.compile.triton_kernels import compile_ahead, kernel_folder
from judge.grading.correctness.case_runner import CaseRunner
from judge.grading.correctness.counts import check_counts
from judge.grading.correctness.groups import with_checker
from judge.grading.correctness.inspection import is_hidden_by_hardware
from judge.grading.correctness.read_ahead import ReadAheadRunner
from judge.grading.correctness.rules import broken_rule
from judge.grading.correctness.sanitizer import sanitize
from judge.grading.correctness.shrinking import smallest_failure
from judge.grading.correctness.suite import Scale, TestSuite
from judge.grading.correctness.suite_run import SuiteResult, SuiteRun
from judge.grading.events import Event, Step
from judge.grading.request import Rules
from judge.grading.scope import Scope
from judge.grading.stage import Failure, StageResult
from judge.problem.case_spec import CaseSpec
from judge.problem.model import LIBRARIES
from judge.result import GroupStatus, Kind, Verdict, error, note
from judge.result.wording import phrase
from judge.runner.backend import Backend, Engine, Program
from judge.runner.runner import Runner

# With fewer, work that is done in case it will be needed delays the work that is needed now.
_HAS_SPARE_CORES = len(os.sched_getaffinity(0)) >= 4
_MORE_INTERPRETERS = max(0, min(5, len(os.sched_getaffinity(0)) // 2 - 3))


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
        has_machine: bool = True,
    ) -> None:
        """Unless it `has_machine` to itself, other jobs have a use for every core."""
        self._scope, self._builds, self._suite, self._rules = scope, builds, suite, rules
        problem, main, checker = suite.problem, builds.targets.main, builds.targets.checker
        self._first = [
            spec
            for spec in dict.fromkeys(first)
            if problem.allows(spec.shape) and suite.scale(spec) is Scale.SMALL
        ]
        self._failed_at = math.inf  # the number of the case that failed on the main device
        can = main.backend.capabilities
        folder = scope.enter_context(kernel_folder(builds)) if can.compiles_late else None

        def start(backend: Backend, **options: Any) -> Future[Runner]:
            eager = has_machine and _HAS_SPARE_CORES and _runs_full_size(backend, rules)
            return scope.runner(backend, problem, suite.largest, eager=eager, **options)

        self._opening = start(main.backend, linkage=builds.linkage, kernel_folder=folder)
        self._checker = start(checker.backend) if checker else None
        engine = checker.backend.capabilities.engine if checker else None
        self._checks_first = problem.simulate_first and engine is Engine.SIMULATOR
        self._helpers: list[Future[Runner]] = []
        if checker and engine is Engine.INTERPRETER and has_machine:
            self._helpers = [start(checker.backend) for _ in range(_MORE_INTERPRETERS)]
        if folder and _HAS_SPARE_CORES and not (main.backend.gpu and main.backend.gpu.exclusive):
            compiler = scope.runner(main.backend, problem, suite.largest, kernel_folder=folder)
            scope.start(lambda: compile_ahead(compiler, builds, suite))
        if _runs_full_size(main.backend, rules):
            suite.make_ahead(suite.full_size)

    @property
    def runner(self) -> Runner:
        return self._opening.result()

    def run(self) -> StageResult:
        checking = self._scope.start(self._run_checker) if self._checker else None
        if checking and self._checks_first and (refused := _if_refused(checking.result())):
            return self._decide(refused, None)

        def found_beside(count: int) -> bool:
            if self._rules.all_groups or checking is None or not checking.done():
                return False
            hidden = _with_hidden_fault(checking.result())
            return hidden is not None and hidden.result.count <= count

        runner = CaseRunner(self._suite, self.runner, self._builds.main.result())
        result = SuiteRun(runner, self._rules, self._scope.emit).run(self._first, found_beside)
        if result.failure and not self._rules.all_groups:
            self._failed_at = result.count
        return self._decide(_Run(runner, result), checking.result() if checking else None)

    def _run_checker(self) -> _Run | Failure:
        """A Failure says why the checker cannot run this file."""
        assert self._checker is not None and self._builds.checker is not None
        try:
            program = self._builds.checker.result()
            if not program.build.succeeded:
                return failed_build(program.build, self._suite.problem, LIBRARIES)
            with self._checking(self._checker.result(), program) as runner:
                run = SuiteRun(runner, self._rules)
                return _Run(runner, run.run(self._first, self._is_past_failure))
        except JudgeError as trouble:
            return Failure.from_error(trouble)

    @contextlib.contextmanager
    def _checking(self, runner: Runner, program: Program) -> Iterator[CaseRunner]:
        if not self._helpers:
            yield CaseRunner(self._suite, runner, program, values=self._checks_first)
            return
        helped = ReadAheadRunner(self._suite, runner, program)
        for opening in self._helpers:
            self._scope.start(functools.partial(helped.help, opening))
        try:
            yield helped
        finally:
            helped.finished.set()

    def _is_past_failure(self, count: int) -> bool:
        """The checker may find the cause of the GPU's failure, in the same case or earlier."""
        return count >= self._failed_at

    def _decide(self, main: _Run, beside: _Run | Failure | None) -> StageResult:
        hidden = _with_hidden_fault(beside)
        decisive, groups = _first_to_fail(main, hidden), main.result.groups
        if hidden and (decisive is hidden or self._rules.all_groups):
            groups = with_checker(groups, hidden.result.groups)
        warnings = [*main.result.warnings]
        warnings += beside.result.warnings if isinstance(beside, _Run) else ()
        distinct = {(found.kind, found.file, found.line): found for found in warnings}
        ran = StageResult(
            findings=tuple(distinct.values()), cases=decisive.result.count, groups=groups
        )
        simulated = _simulated(main, beside)
        techniques = simulated.result.techniques if simulated else None
        failure = decisive.result.failure
        if self._rules.all_groups and hidden and _breaks_a_rule(hidden):
            decisive, failure = hidden, hidden.result.failure
        # Partial credit too must come from a file that keeps the rules.
        earns = self._rules.all_groups and any(g.status is GroupStatus.PASSED for g in groups)
        counted = StageResult()
        if failure is None or (earns and failure.verdict.decided):
            if counts := self._suite.problem.counts:
                runner = simulated.runner if simulated else None
                counted = check_counts(counts, runner, for_credit=self._rules.all_groups)
            if counted.failure and (failure is None or counted.failure.kind == Kind.COUNT):
                return ran.then(counted)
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
        return ran.then(counted).then(passed).then(self._hidden_faults_checked(main, beside))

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
        if architecture := self._suite.problem.architecture:
            reason = phrase("checks_skipped.architecture", family=architecture.family)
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


def _runs_full_size(backend: Backend, rules: Rules) -> bool:
    return rules.full_size and backend.capabilities.engine is not Engine.INTERPRETER


def _first_to_fail(main: _Run, hidden: _Run | None) -> _Run:
    """So the verdict is that of the simulator alone, however far each of the two had got."""
    if hidden and (main.result.failure is None or hidden.result.count <= main.result.count):
        return hidden
    return main


def _breaks_a_rule(run: _Run) -> bool:
    return run.result.failure is not None and run.result.failure.verdict is Verdict.RULE_VIOLATION


def _if_refused(run: _Run | Failure) -> _Run | None:
    if isinstance(run, _Run) and run.result.failure and run.result.failure.verdict.decided:
        return run
    return None


def _with_hidden_fault(beside: _Run | Failure | None) -> _Run | None:
    """The checker's run, if it found a fault that counts whatever the GPU's results are."""
    if isinstance(beside, _Run) and is_hidden_by_hardware(beside.result.failure):
        return beside
    return None


def _simulated(main: _Run, beside: _Run | Failure | None) -> _Run | None:
    """The simulator's run, if it can run the file. Only that shows techniques and counts."""
    for run in (main, beside):
        if (
            isinstance(run, _Run)
            and run.runner.runner.backend.capabilities.engine is Engine.SIMULATOR
        ):
            failure = run.result.failure
            return None if failure and not failure.verdict.decided else run
    return None
