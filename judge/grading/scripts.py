"""A Python submission's way through the stages."""

from judge.errors import JudgeError
from judge.grading.compilation import check_build
from judge.grading.examination import Examination, not_reached
from judge.grading.failure import Failure
from judge.grading.script_trial import InterpretedTrial, ScriptTrial
from judge.grading.speed import TimedSpeed
from judge.grading.trial import Trial
from judge.result import Finding, Verdict
from judge.runner.script_targets import ScriptTarget

_NOT_INTERPRETED = ("uninitialized", "barriers")  # of the simulator's checks
_NOT_TIMED = Finding(
    "speed_not_judged",
    "note",
    "Triton's interpreter checks the answers only. The speed was not judged: that takes a GPU.",
)


class ScriptExamination(Examination):
    """Triton's interpreter takes the simulator's place, beside a GPU as without one."""

    target: ScriptTarget

    def run(self) -> None:
        workshop, plan, target, evidence = self.workshop, self.plan, self.target, self.evidence
        program = self.program.result()
        evidence.failure = check_build(program.build, plan.problem, self.libraries)
        if evidence.failure:
            return
        judge_speed = self.judge_speed and plan.problem.speed is not None
        workshop.progress("Starting Python")
        opening = workshop.runner(target, plan.largest)
        beside = workshop.start(self._interpret) if target.gpu else None
        timed = TimedSpeed(workshop, plan, target.native) if judge_speed and target.gpu else None
        trial = (ScriptTrial if target.gpu else InterpretedTrial)(plan, opening.result(), program)
        self._check(trial, beside)
        evidence.failure = evidence.failure or trial.broken_rule()
        evidence.checks = [check for check in evidence.checks if check not in _NOT_INTERPRETED]
        if evidence.failure:
            return
        evidence.findings += not_reached(trial)
        if timed:
            workshop.progress("Timing")
            self._record(timed.rule(trial.runner, program, None))
        elif judge_speed:
            evidence.findings.append(_NOT_TIMED)

    def _interpret(self) -> Trial | Failure:
        if self.target.language == "pycuda":
            message = "The simulator does not run PyCUDA."
            return Failure.of(Verdict.UNSUPPORTED, "unsupported", message)
        try:
            runner = self.workshop.runner(self.target.simulator(), self.plan.largest).result()
            trial = InterpretedTrial(self.plan, runner, self.program.result())
            return trial.run(self._cases(small_only=True))
        except JudgeError as error:
            return Failure.of(Verdict.JUDGE_ERROR, "judge_error", str(error))

    def _check_without_simulator(self, trial: Trial, obstacle: Failure) -> None:
        message = f"Stray reads and races were not checked. {obstacle.findings[0].message}"
        self.evidence.findings.append(Finding("checks_skipped", "note", message))
