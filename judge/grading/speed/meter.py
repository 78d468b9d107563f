"""What a speed meter is, and which one each back end gets."""

from collections.abc import Callable
from typing import Protocol

from judge.grading.caches import Caches
from judge.grading.compile.builds import Builds
from judge.grading.correctness.inspection import is_hidden_by_hardware
from judge.grading.correctness.suite import TestSuite
from judge.grading.scope import Scope
from judge.grading.speed.baseline_cost import CostRecord
from judge.grading.speed.modelled import ModelledSpeed
from judge.grading.speed.timed import TimedSpeed
from judge.grading.stage import StageResult
from judge.problem.catalogue import has_only_cost_record, is_without_answers
from judge.result import Finding, Kind, Verdict, note, warning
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


class _ModelledBesideGpu:
    """For a file that runs on a GPU, when there is no baseline to time it against.

    The simulator may be unable to model a file that the GPU ran. That is no reason to reject it.
    """

    def __init__(self, model: ModelledSpeed) -> None:
        self._model = model

    def begin(self) -> None:
        pass

    def judge(self, runner: Runner, techniques: frozenset[str] | None) -> StageResult:
        if techniques is not None:  # so the simulator can run this file
            modelled = self._model.judge(runner, techniques)
            failure = modelled.failure
            if not failure or failure.verdict is Verdict.TOO_SLOW or is_hidden_by_hardware(failure):
                return modelled
        return StageResult(findings=(warning(Kind.SPEED_NOT_JUDGED, "record_only"),))


_METERS: dict[Timing, Callable[[Scope, Builds, TestSuite, Caches, bool], SpeedMeter]] = {
    Timing.MEASURED: TimedSpeed,
    Timing.MODELLED: lambda scope, builds, suite, *_: ModelledSpeed(scope, builds, suite),
    Timing.NONE: lambda *_: _NoMeter(note(Kind.SPEED_NOT_JUDGED, "interpreter")),
}


def start_meter(
    scope: Scope, builds: Builds, suite: TestSuite, caches: Caches, ranked: bool
) -> SpeedMeter:
    if has_only_cost_record(suite.problem):
        return _meter_from_record(scope, builds, suite)
    if is_without_answers(suite.problem):
        return _NoMeter(warning(Kind.SPEED_NOT_JUDGED, "no_baseline"))
    meter = _METERS[builds.targets.main.backend.capabilities.timing]
    return meter(scope, builds, suite, caches, ranked)


def _meter_from_record(scope: Scope, builds: Builds, suite: TestSuite) -> SpeedMeter:
    record, checker = CostRecord.read(suite.problem), builds.targets.checker
    if isinstance(record, Finding):
        return _NoMeter(record)
    simulator = (checker or builds.targets.main).backend.capabilities
    # The record was computed for an NVIDIA GPU.
    if simulator.timing is not Timing.MODELLED or simulator.musa:
        return _NoMeter(warning(Kind.SPEED_NOT_JUDGED, "record_only"))
    model = ModelledSpeed(scope, builds, suite, record)
    return _ModelledBesideGpu(model) if checker else model
