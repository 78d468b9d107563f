"""One submission's way through the stages, each started as early as it can be."""

from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from itertools import takewhile

from judge.errors import JudgeError
from judge.grading.compilation import check_build, compiler_warnings
from judge.grading.conduct import KINDS
from judge.grading.counterexample import spec_of
from judge.grading.evidence import Evidence
from judge.grading.failure import Failure
from judge.grading.inspection import VERDICTS
from judge.grading.plan import Plan
from judge.grading.sanitizer import sanitize
from judge.grading.speed import ModelledSpeed, SpeedRuling, TimedSpeed
from judge.grading.trial import Trial
from judge.grading.workshop import Workshop
from judge.problem.case import Case, CaseSpec
from judge.problem.edges import limits
from judge.result import Counterexample, Finding, Verdict
from judge.runner.targets import Program, Target

SIMULATOR_CHECKS = ("bounds", "uninitialized", "races", "barriers")
# What the simulator finds that a GPU would hide. On anything else the GPU has the last word.
_HIDDEN_BY_HARDWARE = {*VERDICTS, *KINDS.values(), "host_computed"} - {"unsupported", "budget"}


@dataclass(frozen=True)
class Examination:
    workshop: Workshop
    plan: Plan
    target: Target
    program: Future[Program]
    simulated: Future[Program] | None  # on a GPU, the same source built for the simulator
    libraries: Collection[str]
    judge_speed: bool
    first: Sequence[Counterexample]
    evidence: Evidence

    def run(self) -> None:
        workshop, plan, evidence = self.workshop, self.plan, self.evidence
        judge_speed = self.judge_speed and plan.problem.speed is not None
        opening = workshop.runner(self.target, plan.largest)
        beside = self._start_simulator_beside_gpu()
        timed = modelled = None
        if judge_speed and self.target.gpu:
            timed = TimedSpeed(workshop, plan, self.target)
        elif judge_speed:
            vetted = workshop.start(lambda: self._vetted(self.program))
            modelled = ModelledSpeed(workshop, plan, self.target, vetted)

        build = self.program.result().build
        evidence.findings += compiler_warnings(build)
        evidence.failure = check_build(build, plan.problem, self.libraries)
        if evidence.failure:
            return
        trial = Trial(plan, opening.result(), self.program.result())
        simulated = self._check(trial, beside)
        if evidence.failure:
            return
        evidence.findings += not_reached(trial)
        if timed:
            workshop.progress("Timing")
            self._record(
                timed.rule(trial.runner, trial.program, self.simulated if simulated else None)
            )
        elif modelled:
            workshop.progress("Modelling the speed")
            self._record(modelled.rule())

    def _earlier(self) -> list[CaseSpec]:
        specs = dict.fromkeys(spec_of(example) for example in self.first)
        allows = self.plan.problem.allows
        return [r for r in specs if self.plan.is_small(r) and allows(r.shape)]

    def _cases(self, *, small_only: bool = False) -> Iterator[Case]:
        yield from map(self.plan.case, self._earlier())
        yield from self.plan.cases(small_only=small_only)

    def _vetted(self, building: Future[Program]) -> Program:
        program = building.result()
        if failure := check_build(program.build, self.plan.problem, self.libraries):
            raise _NotRunnableError(failure)
        return program

    def _start_simulator_beside_gpu(self) -> Future[Trial | Failure] | None:
        if (building := self.simulated) is None:
            return None
        opening = self.workshop.runner(self.target.simulator(), self.plan.largest)

        def run() -> Trial | Failure:
            try:
                trial = Trial(self.plan, opening.result(), self._vetted(building))
                return trial.run(self._cases(small_only=True))
            except _NotRunnableError as error:
                return error.failure
            except JudgeError as error:
                return Failure.of(Verdict.JUDGE_ERROR, "judge_error", str(error))

        return self.workshop.start(run)

    def _check(self, trial: Trial, beside: Future[Trial | Failure] | None) -> bool:
        """Run the cases. Returns whether the simulator got through its share of them."""
        evidence = self.evidence

        def convicted() -> bool:
            return beside is not None and beside.done() and conviction(beside.result()) is not None

        def show(count: int) -> None:
            self.workshop.progress(f"Running case {count}")

        trial.run(takewhile(lambda _: not convicted(), self._cases()), show)
        second = beside.result() if beside else trial
        decisive = conviction(second) or trial
        evidence.cases = decisive.count
        warnings = {**trial.warnings, **(second.warnings if isinstance(second, Trial) else {})}
        evidence.findings += warnings.values()
        if decisive.failure:
            self.workshop.progress("Shrinking the failing case")
            evidence.failure = decisive.explain()
            if 0 < decisive.count <= len(self._earlier()):
                message = (
                    "A case that failed in an earlier attempt was tried first, and failed again."
                )
                evidence.findings.append(Finding("earlier_case", "note", message))
            return False
        evidence.worst_error = trial.worst_error
        evidence.checks += ["values", *(["guard_zones"] if self.target.gpu else [])]
        obstacle = second.failure if isinstance(second, Trial) else second
        if obstacle is None:
            evidence.checks += SIMULATOR_CHECKS
            return True
        self._check_without_simulator(trial, obstacle)
        return False

    def _check_without_simulator(self, trial: Trial, obstacle: Failure) -> None:
        evidence = self.evidence
        if self.plan.problem.links:  # the kernels are the library's, and not the learner's
            return
        self.workshop.progress("Running compute-sanitizer")
        ran, failure = sanitize(self.workshop, self.plan, self.target, trial.program)
        evidence.checks += ran
        evidence.failure = failure or trial.provenance.copied_answer
        instead = (
            f"compute-sanitizer ran {' and '.join(ran)}" if ran else "only guard zones checked"
        )
        message = (
            f"The simulator could not check this file, so {instead} instead. "
            f"{obstacle.findings[0].message}"
        )
        evidence.findings.append(Finding("checks_skipped", "note", message))

    def _record(self, ruling: SpeedRuling) -> None:
        self.evidence.speed, self.evidence.failure = ruling.speed, ruling.failure
        self.evidence.findings += ruling.notes


class _NotRunnableError(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


def conviction(simulated: Trial | Failure) -> Trial | None:
    """The simulator's trial, if it found a fault that stands whatever a GPU makes of it."""
    if isinstance(simulated, Trial) and simulated.failure:
        return simulated if simulated.failure.findings[0].kind in _HIDDEN_BY_HARDWARE else None
    return None


def not_reached(trial: Trial) -> list[Finding]:
    short = [
        f"{name} = {trial.reached[name]:,} of {limit:,}"
        for name, limit in limits(trial.plan.problem).items()
        if trial.reached[name] < limit
    ]
    if not short:
        return []
    message = f"The cases stopped short of the problem's limits, at {', '.join(short)}."
    return [Finding("not_reached", "note", message)]
