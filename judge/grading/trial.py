"""Putting one program through a plan's cases on one device, and shrinking the first to fail."""

import itertools
import math
import os
from collections.abc import Callable, Iterable, Iterator

from judge.grading.compilation import missing_symbol
from judge.grading.counterexample import spec_of
from judge.grading.failure import Failure, out_of_budget
from judge.grading.inspection import Inspection, inspect
from judge.grading.plan import LEAST_CASES, Plan
from judge.grading.provenance import Provenance
from judge.grading.ration import CASE_BUDGET, Ration, most_calls
from judge.problem.case import Case, CaseSpec
from judge.result import Finding, Verdict
from judge.runner.runner import MissingSymbolError, NoRoomError, Outcome, Runner, Simulate
from judge.runner.targets import Program

STRETCHED_BUDGET = CASE_BUDGET // 4
# Where every case is dear, as with a huge fixed grid, leaving some out saves nothing.
CHECKED_BUDGET = 10 * CASE_BUDGET  # after which cases get only the bounds checks
RUN_BUDGET = 35 * CASE_BUDGET
SHRINK_SECONDS = 0.6
_THREADS = min(4, len(os.sched_getaffinity(0)))  # for long launches under bounds checks alone
_LOOPING = 5000  # instructions a warp, above which a grid's size alone cannot explain the work


class Trial:
    def __init__(self, plan: Plan, runner: Runner, program: Program) -> None:
        self.plan, self.runner, self.program = plan, runner, program
        self.failure: Failure | None = None
        self.count = 0
        self.worst_error = 0.0
        self.warnings: dict[tuple[object, ...], Finding] = {}
        self.reached = {size.name: 0 for size in plan.problem.sizes}
        self.provenance = Provenance(plan, lambda case: self._examine(case)[0], self._run_muted)
        self._on_gpu = runner.target.gpu is not None
        self._ration = Ration(plan.problem)
        self._foretold: set[CaseSpec] = set()  # cut short, as the smaller cases said they would be
        self._too_much = math.inf  # the work from which cases are left out
        self._checks_all = True
        self._leaks = 0
        self._largest: tuple[Outcome, Inspection] | None = None

    def run(self, cases: Iterable[Case], progress: Callable[[int], None] | None = None) -> "Trial":
        for case in self._affordable(cases):
            try:
                if failure := self.provenance.before(case):
                    self.failure = failure
                    break
                outcome, inspection = self._examine(case)
            except MissingSymbolError as error:
                self.failure = missing_symbol(str(error), self.runner.target.name)
                break
            except NoRoomError:
                if self.plan.is_small(case.spec):
                    raise
                continue
            if self.plan.is_stretched(case.spec) and out_of_budget(inspection.failure):
                continue
            if self._only_slow(inspection.failure, case):
                self._leave_out_from(case)
                continue
            self._record(case, outcome, inspection)
            if progress:
                progress(self.count)
            if self.failure:
                break
        if self._too_much < math.inf and self.count and not self.failure:
            self.failure = self.provenance.instead(self._ration.largest.shape)
        if self._leaks > self.count // 2:
            message = "solve allocates device memory on every call, and does not free it."
            self._warn(Finding("leak", "warning", message, "Pair each cudaMalloc with a cudaFree."))
        return self

    def explain(self) -> Failure:
        """The failure, on the smallest input that shows it."""
        from judge.problem.fuzzing import shrink

        first = self.failure
        assert first is not None
        if first.counterexample is None or first.verdict not in _WORTH_SHRINKING:
            return first
        if first.findings[0].kind in ("memory_limit", "output_limit"):
            return first
        start = spec_of(first.counterexample)
        failures = {start: first}

        def fails(spec: CaseSpec) -> bool:
            failure = self._attempt(self.plan.case(spec))[1].failure
            if failure and failure.verdict is first.verdict:
                failures[spec] = failure
            return spec in failures

        smallest = shrink(self.plan.problem, start, fails, SHRINK_SECONDS)
        if first.verdict is Verdict.WRONG_ANSWER and self.plan.is_small(smallest):
            self.runner.close()
            if self._attempt(self.plan.case(smallest))[1].failure is None:
                return failures[smallest].adding(_RIGHT_WHEN_FRESH)
        return failures[smallest]

    def _affordable(self, cases: Iterable[Case]) -> Iterator[Case]:
        """Cheap cases stand in for any that are left out."""
        yield from (case for case in cases if self.plan.problem.work(case.sizes) < self._too_much)
        if self._too_much < math.inf:
            for spec in itertools.islice(self._ration.stand_ins(), LEAST_CASES):
                if self.count >= LEAST_CASES:
                    return
                yield self.plan.case(spec)

    def _leave_out_from(self, case: Case) -> None:
        if (work := self.plan.problem.work(case.sizes)) < self._too_much:
            self._too_much = work
            self.warnings["not_reached", None, None] = _too_slow_to_simulate(case)

    def _run_muted(self, case: Case) -> Outcome:
        return self.runner.run(self.program, case, Simulate("bounds", CASE_BUDGET), muted=True)

    def _examine(self, case: Case) -> tuple[Outcome, Inspection]:
        """The largest case may be wanted ahead of its turn, and still runs only once."""
        if self._on_gpu or case is not self.plan.largest_simulated:
            return self._attempt(case)
        self._largest = self._largest or self._attempt(case)
        return self._largest

    def _attempt(self, case: Case) -> tuple[Outcome, Inspection]:
        """Within the ration. A case that overruns it for no known reason gets the full limits."""
        stretched = self.plan.is_stretched(case.spec)
        budget = min(self._ration.budget, STRETCHED_BUDGET if stretched else CASE_BUDGET)
        outcome, inspection = self._call(case, budget, most_calls(self.plan.problem, budget))
        if stretched or not out_of_budget(inspection.failure):
            return outcome, inspection
        if self._ration.foretells(case.spec, self._ration.effort(outcome)):
            self._foretold.add(case.spec)
        elif outcome.simulated.get("warp_instructions", 0) < CASE_BUDGET:
            return self._call(case, CASE_BUDGET, None)
        return outcome, inspection

    def _call(self, case: Case, budget: int, calls: int | None) -> tuple[Outcome, Inspection]:
        checks = "all" if self._checks_all and self.plan.is_small(case.spec) else "bounds"
        simulate = Simulate(checks, budget, threads=_THREADS, calls=calls)
        outcome = self.runner.run(self.program, case, simulate)
        self._ration.spent += 0 if self._on_gpu else self._ration.effort(outcome)
        return outcome, inspect(case, outcome, self.program.build, on_gpu=self._on_gpu)

    def _record(self, case: Case, outcome: Outcome, inspection: Inspection) -> None:
        self.count += 1
        self.failure = inspection.failure
        for warning in inspection.warnings:
            self._warn(warning)
        report = outcome.report or {}
        if self.failure:
            if out_of_budget(self.failure) and report["most_warps"] * _LOOPING > CASE_BUDGET:
                self.failure = _too_wide_to_simulate(case, report["most_warps"])
            return
        self.worst_error = max(self.worst_error, inspection.worst_error)
        self.reached = {name: max(most, case.sizes[name]) for name, most in self.reached.items()}
        self._leaks += report["kept_bytes"] > 0
        if not self._on_gpu:
            self._ration.note_pass(case.spec, self._ration.effort(outcome))
        if self._checks_all and self._ration.spent > CHECKED_BUDGET:
            self._checks_all = False
            self._warn(_fewer_checks(self.count, report["most_warps"]))
        to_come = self._ration.least * max(LEAST_CASES - self.count, 0)
        if self._ration.spent + to_come > RUN_BUDGET:
            self.failure = _too_wide_to_simulate(case, report["most_warps"])
        else:
            self.failure = self.provenance.after(case, outcome)

    def _warn(self, finding: Finding) -> None:
        self.warnings.setdefault((finding.kind, finding.file, finding.line), finding)

    def _only_slow(self, failure: Failure | None, case: Case) -> bool:
        return out_of_budget(failure) and case.spec in self._foretold


_WORTH_SHRINKING = (Verdict.WRONG_ANSWER, Verdict.MEMORY_ERROR, Verdict.RACE, Verdict.RUNTIME_ERROR)
_RIGHT_WHEN_FRESH = Finding(
    "not_repeatable",
    "note",
    "The same input passed as the first call in a fresh process.",
    "solve is called many times. Does a __device__ or static variable keep its old value?",
)


def _too_slow_to_simulate(case: Case) -> Finding:
    message = (
        f"This does too much work to simulate in full: from {case.spec.describe()} up, cases "
        "were left out."
    )
    advice = "Does each thread repeat the others' work, or each element get a call of its own?"
    return Finding("not_reached", "warning", message, advice)


def _fewer_checks(count: int, warps: int) -> Finding:
    message = (
        f"One launch starts {32 * warps:,} threads, which is slow to simulate, so only the first "
        f"{count} cases were checked for races and unwritten values."
    )
    return Finding("checks_skipped", "warning", message, "Size the grid from the input.")


def _too_wide_to_simulate(case: Case, warps: int) -> Failure:
    message = (
        f"This is too much work to simulate: for {case.spec.describe()} one launch starts "
        f"{32 * warps:,} threads."
    )
    advice = "Size the grid from the input, or judge it on a GPU."
    return Failure.of(Verdict.UNSUPPORTED, "too_heavy", message, advice)
