"""What a speed meter is, and which one each back end gets."""

from collections.abc import Callable
from typing import Protocol

from judge.grading.caches import Caches
from judge.grading.compile.builds import Builds
from judge.grading.correctness.suite import TestSuite
from judge.grading.scope import Scope
from judge.grading.speed.modelled import ModelledSpeed
from judge.grading.speed.timed import TimedSpeed
from judge.grading.stage import StageResult
from judge.problem.catalogue import is_without_answers
from judge.result import Finding, Kind, note, warning
from judge.runner.backend import Timing
from judge.runner.runner import Runner


class SpeedMeter(Protocol):
    """Making one starts the work on the baseline."""

    def begin(self) -> None:
        """The submission has passed the static checks, so it may be run from now on."""

    def judge(self, runner: Runner, techniques: frozenset[str] | None) -> StageResult:
        """The submission has passed every case on `runner`, and used these techniques."""


class _NoMeter:
    def __init__(self, reason: Finding) -> None:
        self._reason = reason

    def begin(self) -> None:
        pass

    def judge(self, runner: Runner, techniques: frozenset[str] | None) -> StageResult:
        return StageResult(findings=(self._reason,))


_METERS: dict[Timing, Callable[[Scope, Builds, TestSuite, Caches], SpeedMeter]] = {
    Timing.MEASURED: TimedSpeed,
    Timing.MODELLED: lambda scope, builds, suite, _: ModelledSpeed(scope, builds, suite),
    Timing.NONE: lambda *_: _NoMeter(note(Kind.SPEED_NOT_JUDGED, "interpreter")),
}


def start_meter(scope: Scope, builds: Builds, suite: TestSuite, caches: Caches) -> SpeedMeter:
    if is_without_answers(suite.problem):
        return _NoMeter(warning(Kind.SPEED_NOT_JUDGED, "no_baseline"))
    return _METERS[builds.targets.main.backend.capabilities.timing](scope, builds, suite, caches)
