"""Putting a Python submission through its cases, on a GPU or in Triton's interpreter."""

import dataclasses
import itertools
from collections.abc import Callable, Iterable, Iterator

from judge.grading.counterexample import counterexample
from judge.grading.failure import Failure, out_of_budget
from judge.grading.inspection import Inspection, check_raised, inspect
from judge.grading.plan import LEAST_CASES, Plan
from judge.grading.provenance import is_telling
from judge.grading.ration import repeated
from judge.grading.trial import Trial
from judge.problem.case import EXAMPLE, Case, CaseSpec
from judge.result import Finding, Verdict
from judge.runner.runner import Outcome, Runner, Simulate
from judge.runner.targets import Program

# In the interpreter's steps, of which some 40,000 take a second.
CASE_STEPS = 200_000
RUN_STEPS = 1_000_000  # after which a case gets only
LATE_CASE_STEPS = 10_000
LARGE_CASE_STEPS = 20_000  # a large case that would take more is left out, unless it is the first
_LOOPING_BELOW = 1000  # units of work, for which no sound kernel needs a case's steps

_ADVICE = "Compute it in a kernel of your own. Libraries may allocate, and add up partial results."


class ScriptTrial(Trial):
    def __init__(self, plan: Plan, runner: Runner, program: Program) -> None:
        super().__init__(plan, runner, program)
        self._launches = 0

    def broken_rule(self) -> Failure | None:
        """What only the whole run can show, once every case has passed."""
        if self.plan.problem.device_output and not self._launches:
            return self.provenance.copied_answer or _NO_KERNEL
        return self.provenance.copied_answer

    def _simulate(self, case: Case) -> Simulate:
        return Simulate()

    def _attempt(self, case: Case) -> tuple[Outcome, Inspection]:
        outcome = self.runner.run(self.program, case, self._simulate(case))
        report, source = outcome.report or {}, self.program.build.source
        self._launches += report.get("launches", 0)
        if raised := check_raised(outcome, self.program.build):
            return outcome, Inspection(self._with_input(raised, case, outcome))
        inspection = inspect(case, outcome, self.program.build, on_gpu=self._on_gpu)
        failure = inspection.failure or self._library_answer(case, outcome)
        if failure and failure.verdict is Verdict.WRONG_ANSWER:
            for said in report["remarks"]:
                place = source.main, said["line"]
                failure = failure.adding(
                    Finding("cause", "note", said["message"], said["advice"], *place)
                )
        return outcome, dataclasses.replace(inspection, failure=failure)

    def _with_input(self, failure: Failure, case: Case, outcome: Outcome) -> Failure:
        """Triton compiles anew for some sizes, so even a compile error may depend on them."""
        if failure.findings[0].kind == "signature":
            names = ", ".join(p.name for p in self.plan.problem.signature.parameters)
            advised = dataclasses.replace(
                failure.findings[0], advice=f"Define it as: def solve({names}):"
            )
            return Failure(failure.verdict, (advised,))
        if failure.verdict is not Verdict.RUNTIME_ERROR and not self.count:
            return failure
        return dataclasses.replace(failure, counterexample=counterexample(case, outcome.printed))

    def _library_answer(self, case: Case, outcome: Outcome) -> Failure | None:
        report = outcome.report or {}
        if not is_telling(case):
            return None
        if call := report["library_answer"]:
            message = f"The answer comes from torch's {call['name']}, not from a kernel."
            place = self.program.build.source.main, call["line"]
            finding = Finding("library", "error", message, _ADVICE, *place)
            return Failure(Verdict.RULE_VIOLATION, (finding,))
        return None if report["launches"] else _NO_KERNEL


_NO_KERNEL = Failure.of(
    Verdict.RULE_VIOLATION,
    "no_kernel",
    "The answers are right, but solve launched no kernel of its own.",
    _ADVICE,
)


class InterpretedTrial(ScriptTrial):
    """The interpreter is slow, so its steps are rationed: by count, to be the same everywhere."""

    def __init__(self, plan: Plan, runner: Runner, program: Program) -> None:
        super().__init__(plan, runner, program)
        self._spent = 0
        self._passed: list[tuple[int, CaseSpec]] = []  # with the steps that each took

    def run(self, cases: Iterable[Case], progress: Callable[[int], None] | None = None) -> Trial:
        return super().run(self._rationed(cases), progress)

    def _rationed(self, cases: Iterable[Case]) -> Iterator[Case]:
        """The small cases, the large ones that are affordable, and enough in all."""
        plan, problem = self.plan, self.plan.problem
        rate = 0.0  # steps for each unit of work in the last large case
        for case in cases:
            work, count = problem.work(case.sizes), self.count
            if plan.is_small(case.spec):
                yield case
            elif rate * work <= LARGE_CASE_STEPS:
                yield case
                rate = self._passed[-1][0] / work if self.count > count else rate
        self._passed.sort(key=lambda passed: passed[0])
        cheap = [spec for _, spec in self._passed[:50] if spec.pattern != EXAMPLE]
        missing = max(LEAST_CASES - self.count, 0)
        yield from map(plan.case, itertools.islice(repeated(cheap), missing))

    def _simulate(self, case: Case) -> Simulate:
        late = self._spent > RUN_STEPS and self.plan.problem.work(case.sizes) >= _LOOPING_BELOW
        checks = "all" if self.plan.is_small(case.spec) else "bounds"
        return Simulate(checks, LATE_CASE_STEPS if late else CASE_STEPS)

    def _record(self, case: Case, outcome: Outcome, inspection: Inspection) -> None:
        super()._record(case, outcome, inspection)
        steps = outcome.simulated.get("warp_instructions", 0)
        self._spent += steps
        self._passed.append((steps, case.spec))

    def _only_slow(self, failure: Failure | None, case: Case) -> bool:
        """Huge blocks make a sound kernel dear on tiny cases too, as the smaller ones show."""
        if not out_of_budget(failure):
            return False
        work = self.plan.problem.work
        smaller = (steps for steps, r in self._passed if work(r.shape) < work(case.sizes))
        return work(case.sizes) >= _LOOPING_BELOW or 10 * max(smaller, default=0) > CASE_STEPS
