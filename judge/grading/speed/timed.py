"""The speed verdict on a GPU, from timing the submission against the baseline."""

import contextlib
from collections.abc import Sequence

from judge.grading.caches import Caches
from judge.grading.compile.builds import Builds
from judge.grading.correctness.inspection import is_hidden_by_hardware
from judge.grading.correctness.suite import TestSuite
from judge.grading.events import Event, Step
from judge.grading.scope import Scope
from judge.grading.speed.baseline_runner import BaselineRunner
from judge.grading.speed.modelled import ModelledSpeed
from judge.grading.speed.tiers import earned_tier, too_slow
from judge.grading.speed.timing import Measurement, TimedProgram, TimingFailedError, measure
from judge.grading.stage import StageResult
from judge.problem.calibration import calibrated_tiers, calibration_doubt
from judge.problem.catalogue import baseline
from judge.problem.model import Tier, tier_reached
from judge.result import Finding, Kind, Speed, Verdict, note, warning
from judge.runner.connection import NoRoomError
from judge.runner.runner import Runner
from judge.toolchain.source import Source

_OTHER_GPUS = 3  # how many times a ratio may differ from one GPU to another
_PYTHON_MICROSECONDS = 1000  # that Python may take on a slow host


class TimedSpeed:
    """It gets the workload and the baseline onto the GPU while the submission compiles."""

    def __init__(
        self, scope: Scope, builds: Builds, suite: TestSuite, caches: Caches, ranked: bool = True
    ) -> None:
        self._backend = builds.targets.main.backend
        assert self._backend.gpu is not None and suite.problem.speed is not None
        self._scope, self._builds, self._suite = scope, builds, suite
        self._gpu, self._speed, self._ranked = self._backend.gpu, suite.problem.speed, ranked
        self._cache = caches.baselines(self._gpu.uuid)
        self._lease_baseline(self._gpu.memory * 9 // 10)

    def begin(self) -> None:
        pass

    def judge(self, runner: Runner, techniques: frozenset[str] | None) -> StageResult:
        self._scope.emit(Event(Step.TIMING))
        stored = calibrated_tiers(self._suite.problem, self._gpu.name)
        tiers = stored or self._speed.tiers
        try:
            measured = self.measure(runner, tiers)
        except TimingFailedError as failed:
            return StageResult(failed.failure)
        doubt = calibration_doubt(self._suite.problem, self._gpu.name)
        calibrated = stored is not None and not doubt and measured.sizes == self._speed.timed
        advisory = self._backend.capabilities.musa is not None and not calibrated
        tier, notes = earned_tier(tier_reached(measured.ratio, tiers), tiers, techniques)
        causes: Sequence[Finding] = ()
        if tier is None:
            confirmed = False
            if self._builds.source.language == "python":
                confirmed = misses_on_any_gpu(measured, tiers[0])
            elif techniques is not None and not advisory:  # so the simulator can run this file
                self._scope.emit(Event(Step.FINDING_CAUSE))
                model, causes = ModelledSpeed(self._scope, self._builds, self._suite).opinion()
                if is_hidden_by_hardware(model.failure):
                    return StageResult(model.failure)
                confirmed = model.failure is not None and model.failure.verdict is Verdict.TOO_SLOW
            if not calibrated and not confirmed:
                tier, notes = tiers[0].name, (warning(Kind.UNCALIBRATED, "excused"),)
        if doubt:
            notes += (doubt,)
        if advisory:
            notes += (note(Kind.ADVISORY_SPEED, "musa"),)
        speed = Speed(
            ratio=measured.ratio,
            tier=tier,
            modelled=False,
            microseconds=measured.microseconds,
            baseline_microseconds=measured.baseline_microseconds,
            thresholds={tier.name: tier.ratio for tier in tiers},
            sizes=dict(measured.sizes),
            samples=measured.samples,
            calibrated=calibrated,
        )
        return StageResult(None if tier else too_slow(speed, causes), notes, speed=speed)

    def measure(self, runner: Runner, tiers: Sequence[Tier]) -> Measurement:
        while True:
            try:
                workload = self._baseline.workload.result()
                workload.stage(runner)
                other = self._baseline.timed_program()
                break
            except NoRoomError as no_room:  # other programs hold some of the GPU's memory
                self._lease.__exit__(NoRoomError, no_room, None)
                runner.close()
                self._lease_baseline(min(self._room * 2 // 3, runner.free_bytes))

        def dismiss() -> None:  # a context is slow to destroy, so that overlaps the last checks
            self._scope.start(runner.abandon)
            self._scope.start(self._lease.close)

        own = TimedProgram(runner, self._builds.main.result())
        thresholds, share = [tier.ratio for tier in tiers], self._scope.machine_share
        return measure(workload, own, other, thresholds, dismiss, ranked=self._ranked, share=share)

    def _lease_baseline(self, room: int) -> None:
        suite, target = self._suite, self._builds.targets.baseline
        source = Source.load(baseline(suite.problem))
        key = suite.problem.digest, suite.seed, source.digest, target.backend.device, room
        leasing = self._cache.lease(key, lambda: BaselineRunner(suite, target, source, room))
        self._room, self._lease = room, self._scope.enter_context(contextlib.ExitStack())
        self._baseline = self._lease.enter_context(leasing)


def misses_on_any_gpu(measured: Measurement, pass_mark: Tier) -> bool:
    """Python is not modelled, so the miss must be too wide for the GPU or the host to explain."""
    allowed = pass_mark.ratio * measured.baseline_microseconds
    return measured.microseconds > _OTHER_GPUS * allowed + _PYTHON_MICROSECONDS
