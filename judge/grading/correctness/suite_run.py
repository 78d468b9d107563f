"""One program's way through the test suite on one back end, from the cheapest case up."""

import dataclasses
import itertools
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from judge.grading.compile.checks import missing_symbol
from judge.grading.correctness.case_runner import Attempt, CaseRunner, Coverage
from judge.grading.correctness.groups import SMALL_GROUPS, GroupTally
from judge.grading.correctness.host_compute import HostComputeCheck
from judge.grading.correctness.suite import Scale
from judge.grading.events import Event, OnEvent, Step
from judge.grading.request import Rules
from judge.grading.stage import Failure
from judge.problem.case import Case
from judge.problem.case_spec import CaseSpec
from judge.problem.limits import limits
from judge.result import Finding, Group, GroupName, Kind, Verdict, error, note, warning
from judge.result.wording import phrase
from judge.runner.connection import NoRoomError
from judge.runner.runner import MissingSymbolError

_LOOPING = 5000  # instructions for each warp. Above this, the grid's size cannot explain the work.
_QUICK_WORK = 8  # times `simulated_work`: the largest case that runs without the full-size rule
# After one of these, later cases would decide nothing more.
_FINAL = (Verdict.COMPILE_ERROR, Verdict.RULE_VIOLATION, Verdict.UNSUPPORTED)


@dataclass(frozen=True)
class SuiteResult:
    failure: Failure | None
    count: int  # of the cases that ran, up to the first failure
    warnings: tuple[Finding, ...]
    not_reached: tuple[Finding, ...]
    groups: tuple[Group, ...]
    worst_error: float
    launches: int
    techniques: frozenset[str]
    copied_answer: Failure | None  # host compute, as judged by a GPU's copies alone


class SuiteRun:
    def __init__(self, runner: CaseRunner, rules: Rules, emit: OnEvent = lambda _: None) -> None:
        self._runner, self._rules, self._emit = runner, rules, emit
        self._suite, self._budget = runner.suite, runner.budget
        self._groups = GroupTally(runner.suite)
        self._host_compute = HostComputeCheck(runner)
        self._failure: Failure | None = None
        self._warnings: dict[tuple[object, ...], Finding] = {}
        self._reached = {size.name: 0 for size in runner.suite.problem.sizes}
        self._skipped: list[CaseSpec] = []  # full-size cases that could not be run
        self._unverified: list[CaseSpec] = []  # and those of which no output could be compared
        self._techniques: set[str] = set()
        self._count = self._leaks = self._launches = 0
        self._worst_error = 0.0

    def run(
        self, first: Sequence[CaseSpec] = (), stop: Callable[[int], bool] = lambda _: False
    ) -> SuiteResult:
        """`first` are tried before the suite's own cases.

        After each case, `stop` is told how many have run, and may end the run.
        """
        try:
            for case in self._cases(first):
                self._run_case(case)
                if stop(self._count) or self._is_decided():
                    break
            else:
                self._finish()
        except MissingSymbolError as missing:
            build, device = self._runner.program.build, self._runner.runner.backend.device
            self._failure = missing_symbol(str(missing), build, device.name)
        if self._leaks > self._count // 2:
            self._warn(warning(Kind.LEAK, "every_call"))
        return SuiteResult(
            failure=self._failure,
            count=self._count,
            warnings=tuple(self._warnings.values()),
            not_reached=tuple(self._not_reached()),
            groups=self._groups.groups(),
            worst_error=self._worst_error,
            launches=self._launches,
            techniques=frozenset(self._techniques),
            copied_answer=self._host_compute.copied_answer,
        )

    def _is_decided(self) -> bool:
        if self._failure is None:
            return False
        return not self._rules.all_groups or self._failure.verdict in _FINAL

    def _cases(self, first: Sequence[CaseSpec]) -> Iterator[Case]:
        suite = self._suite
        yield from map(suite.case, first)
        for case in suite.small_cases():
            if suite.group(case.spec) is not GroupName.EXAMPLE:
                self._groups.finish([GroupName.EXAMPLE])
            if self._is_wanted(case.spec):
                yield case
        self._groups.finish(SMALL_GROUPS)
        self._announce_large()
        yield from (case for case in suite.medium_cases() if self._is_wanted(case.spec))
        for index, spec in enumerate(full_size := self._full_size()):
            if self._is_wanted(spec):
                self._announce_large(spec.describe())
                coming = [other for other in full_size[index + 1 :] if self._is_wanted(other)]
                with suite.large_case(spec, coming) as case:
                    yield case
                del case  # so that its memory is free before the next is made
            else:
                self._skipped.append(spec)
        least = suite.least_cases
        for spec in itertools.islice(self._budget.replacements(), least):
            if self._count >= least or self._failure or self._budget.too_much == math.inf:
                return
            yield suite.case(spec)

    def _announce_large(self, sizes: str = "") -> None:
        if self._failure is None:
            self._emit(Event(Step.LARGE_CASES, sizes, self._count))

    def _full_size(self) -> list[CaseSpec]:
        problem = self._suite.problem
        most = math.inf if self._rules.full_size else _QUICK_WORK * problem.simulated_work
        return [spec for spec in self._suite.full_size if problem.work(spec.shape) <= most]

    def _is_wanted(self, spec: CaseSpec) -> bool:
        return self._groups.is_open(spec) and self._runner.can_afford(spec)

    def _run_case(self, case: Case) -> None:
        scale = self._suite.scale(case.spec)
        if failure := self._host_compute.before(case):
            return self._fail(failure)
        try:
            attempt = self._runner.run(case)
        except NoRoomError:
            if scale is Scale.SMALL or self._suite.problem.example.drawn:  # it has no small case
                raise
            return self._warn(warning(Kind.NOT_REACHED, "no_room", sizes=case.sizes))
        if attempt.coverage is Coverage.NONE:
            if scale is Scale.FULL or self._budget.skips(case.spec):
                self._skipped.append(case.spec)
            else:
                self._budget.skip_from(case.spec)
                too_slow = warning(Kind.NOT_REACHED, "too_expensive", sizes=case.sizes)
                self._warn(too_slow, replace=True)
                if self._is_wanted(case.spec):  # a sample of its blocks can still run
                    self._run_case(case)
            return None
        self._record(attempt)
        if scale is Scale.SMALL:
            self._emit(Event(Step.SMALL_CASES, done=self._count))
        return None

    def _record(self, attempt: Attempt) -> None:
        case, report, inspection = attempt.case, attempt.outcome.report, attempt.inspection
        self._count += self._failure is None
        self._launches += report.launches
        self._techniques.update(attempt.outcome.simulated.techniques)
        for found in inspection.warnings:
            self._warn(found)
        self._groups.note(attempt, self._group_of(attempt))
        budget, limits = self._budget, self._budget.limits
        if inspection.failure:
            too_wide = inspection.is_out_of_budget and report.most_warps * _LOOPING > limits.case
            too_wide = too_wide and self._suite.scale(case.spec) is not Scale.FULL
            return self._fail(
                _too_wide(attempt) if too_wide else _unless_finite(inspection.failure)
            )
        self._worst_error = max(self._worst_error, inspection.worst_error)
        self._reached = {name: max(most, case.sizes[name]) for name, most in self._reached.items()}
        self._leaks += report.kept_bytes > 0
        if attempt.coverage is Coverage.SAMPLED:
            self._unverified += [] if attempt.shows_answers else [case.spec]
            return None
        budget.note_pass(case.spec, budget.effort(attempt.outcome))
        if self._suite.scale(case.spec) is Scale.FULL or budget.skips(case.spec):
            return self._fail(self._host_compute.after(attempt))
        if self._runner.checks_all and budget.spent > limits.checked:
            self._runner.checks_all = False
            threads = 32 * report.most_warps
            self._warn(warning(Kind.CHECKS_SKIPPED, "wide", threads=threads, count=self._count))
        to_come = max(self._suite.least_cases - self._count, 0)
        if budget.spent + budget.least * to_come > limits.total:
            return self._fail(_too_wide(attempt))
        return self._fail(self._host_compute.after(attempt))

    def _group_of(self, attempt: Attempt) -> GroupName:
        """If a case with special values fails with plain values too, its shape is the cause."""
        suite, spec = self._suite, attempt.case.spec
        group = suite.group(spec)
        if group is GroupName.SPECIAL and attempt.inspection.failure and self._rules.all_groups:
            plain = dataclasses.replace(spec, pattern=suite.problem.patterns[0], plants=())
            if self._runner.run(suite.case(plain)).inspection.failure:
                return suite.group(plain)
        return group

    def _finish(self) -> None:
        self._groups.finish(GroupName)
        if self._budget.too_much < math.inf and self._count:
            self._fail(self._host_compute.instead(self._budget.largest.shape))

    def _fail(self, failure: Failure | None) -> None:
        """The first failure is the verdict, but a broken rule outranks it."""
        if failure and (self._failure is None or failure.verdict is Verdict.RULE_VIOLATION):
            self._failure = failure

    def _warn(self, found: Finding, *, replace: bool = False) -> None:
        key = found.kind, found.file, found.line
        if replace or key not in self._warnings:
            self._warnings[key] = found

    def _not_reached(self) -> Iterator[Finding]:
        if self._failure:
            return
        short = [
            phrase("size.short", name=name, reached=self._reached[name], limit=limit)
            for name, limit in limits(self._suite.problem).items()
            if self._reached[name] < limit
        ]
        if short:
            yield note(Kind.NOT_REACHED, "limits", sizes=short)
        elif self._skipped and self._budget.too_much == math.inf:
            yield note(Kind.NOT_REACHED, "case", sizes=self._skipped[-1].shape)
        if self._unverified and self._budget.too_much == math.inf:
            yield note(Kind.CHECKS_SKIPPED, "values", sizes=self._unverified[0].shape)


def _unless_finite(failure: Failure) -> Failure:
    """A Triton file with no while loop cannot loop for ever. It is only too slow to interpret."""
    if failure.kind == Kind.BUDGET and failure.findings[0].variant == "triton_finite":
        return dataclasses.replace(failure, verdict=Verdict.UNSUPPORTED)
    return failure


def _too_wide(attempt: Attempt) -> Failure:
    threads = 32 * attempt.outcome.report.most_warps
    found = error(Kind.TOO_HEAVY, "wide", sizes=attempt.case.sizes, threads=threads)
    return Failure.of(Verdict.UNSUPPORTED, found)
