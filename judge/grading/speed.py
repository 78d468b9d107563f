"""The speed verdict: measured on a GPU, modelled on the simulator."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass

from judge.grading.failure import Failure, ratio_words, sentence
from judge.grading.modelling import (
    Counted,
    baseline_microseconds,
    count,
    modelled_tier,
    reduced,
    steepened,
)
from judge.grading.plan import Plan
from judge.grading.rival import Rival
from judge.grading.timing import (
    Contestant,
    Measurement,
    TimingFailedError,
    measure,
)
from judge.grading.workshop import Workshop
from judge.problem.calibration import calibrated_tiers
from judge.problem.model import Tier, tier_reached
from judge.problem.reference import Reference
from judge.result import Finding, Speed, Verdict
from judge.runner.runner import NoRoomError, Runner
from judge.runner.targets import Program, Target
from judge.sim.cost import Cost


@dataclass(frozen=True)
class SpeedRuling:
    speed: Speed | None
    failure: Failure | None = None
    notes: tuple[Finding, ...] = ()
    causes: tuple[Finding, ...] = ()  # of its slowness, as the model sees them


_Counts = tuple[Future[Counted | Failure], Future[float]]  # the submission's and the baseline's


class ModelledSpeed:
    """Starts at once, beside the correctness cases."""

    def __init__(self, workshop: Workshop, plan: Plan, target: Target, program: Future[Program]):
        assert plan.problem.speed is not None
        self._speed = plan.problem.speed
        runner = workshop.runner(target, plan.largest)

        def start(reference: Reference) -> _Counts:
            return (
                workshop.start(lambda: count(reference, runner.result(), program.result())),
                workshop.start(lambda: baseline_microseconds(workshop, reference, target)),
            )

        self._counts = start(plan.reference)
        self._recount: Callable[[], _Counts] = lambda: start(Reference(reduced(plan.problem)))

    def rule(self) -> SpeedRuling:
        """If the part that ran is too little to refuse it, both are counted at smaller sizes.

        Those are too far from the timed ones to vouch for so heavy a file, and can only refuse it.
        """
        ruling = self._rule(self._counts[0].result(), self._counts[1].result())
        if ruling.failure is not _TOO_HEAVY:
            return ruling
        counting, base = self._recount()
        own = counting.result()
        again = self._rule(own if isinstance(own, Failure) else steepened(own), base.result())
        return again if again.failure else ruling

    def _rule(self, own: Counted | Failure, base: float) -> SpeedRuling:
        if isinstance(own, Failure):
            return SpeedRuling(None, own)
        tiers = self._speed.tiers
        ratio = own.cost.microseconds / base
        tier = modelled_tier(own.cost, ratio, tiers)
        if tier and own.cut_short:
            return SpeedRuling(None, _TOO_HEAVY)
        speed = Speed(
            ratio=ratio,
            tier=tier,
            modelled=True,
            microseconds=own.cost.microseconds,
            baseline_microseconds=base,
            thresholds={tier.name: tier.ratio for tier in tiers},
            sizes=dict(self._speed.timed),
            samples=1,
            calibrated=False,
        )
        causes = _causes(own.cost)
        notes: tuple[Finding, ...] = () if own.cost.representative else (_OTHER_KERNELS,)
        notes = (*notes, _LOWER_BOUND) if own.cut_short else notes
        return SpeedRuling(speed, None if tier else _too_slow(speed, causes), notes, causes)


class TimedSpeed:
    """Gets the workload and the baseline onto the GPU while the submission compiles."""

    def __init__(self, workshop: Workshop, plan: Plan, target: Target) -> None:
        assert target.gpu is not None and plan.problem.speed is not None
        self._workshop, self._plan, self._target = workshop, plan, target
        self._gpu, self._speed = target.gpu, plan.problem.speed
        lasting, room = workshop.lasting, self._gpu.memory * 9 // 10
        self._rival = lasting.once(
            (plan, type(target), self._gpu.uuid), lambda: Rival(lasting, plan, target, room)
        )

    def measure(self, runner: Runner, program: Program, tiers: Sequence[Tier]) -> Measurement:
        while True:
            try:
                workload = self._rival.workload.result()
                workload.stage(runner)
                rival = self._rival.contestant()
                break
            except NoRoomError:  # other programs hold some of the GPU's memory
                self._rival.give_way(self._workshop)
                runner.close()
                room = min(self._rival.room * 2 // 3, runner.free_bytes)
                self._rival = Rival(self._workshop, self._plan, self._target, room)

        def dismiss() -> None:  # contexts are slow to tear down, so that overlaps the audit
            self._workshop.start(runner.close)
            self._workshop.start(lambda: self._rival.give_way(self._workshop))

        thresholds = [tier.ratio for tier in tiers]
        return measure(workload, Contestant(runner, program), rival, thresholds, dismiss)

    def rule(
        self, runner: Runner, program: Program, simulated: Future[Program] | None
    ) -> SpeedRuling:
        """`simulated` is the submission built for the simulator, if that can run it."""
        stored = calibrated_tiers(self._plan.problem, self._gpu.name)
        tiers = stored or self._speed.tiers
        try:
            measured = self.measure(runner, program, tiers)
        except TimingFailedError as error:
            return SpeedRuling(None, error.failure)
        calibrated = stored is not None and measured.sizes == self._speed.timed
        tier = tier_reached(measured.ratio, tiers)
        opinion = None
        if (
            tier is None
            and simulated is not None
            and (calibrated or not self._target.advisory_speed)
        ):
            self._workshop.progress("Looking for the cause")
            simulator = self._target.simulator()
            opinion = ModelledSpeed(self._workshop, self._plan, simulator, simulated).rule()
        agrees = opinion is not None and opinion.speed is not None and opinion.speed.tier is None
        if program.build.source.language == "python":
            agrees = misses_on_any_gpu(measured, tiers[0])
        excused = tier is None and not calibrated and not agrees
        speed = Speed(
            ratio=measured.ratio,
            tier=tiers[0].name if excused else tier,
            modelled=False,
            microseconds=measured.microseconds,
            baseline_microseconds=measured.baseline_microseconds,
            thresholds={tier.name: tier.ratio for tier in tiers},
            sizes=dict(measured.sizes),
            samples=measured.samples,
            calibrated=calibrated,
        )
        if speed.tier is None:
            return SpeedRuling(speed, _too_slow(speed, opinion.causes if opinion else ()))
        return SpeedRuling(speed, notes=(_EXCUSED,) if excused else ())


def misses_on_any_gpu(measured: Measurement, pass_mark: Tier) -> bool:
    """Nothing models Python, so its miss must be too wide for a GPU or a slow host to explain."""
    allowed = pass_mark.ratio * measured.baseline_microseconds
    return measured.microseconds > _OTHER_GPUS * allowed + _PYTHON_MICROSECONDS


_OTHER_GPUS, _PYTHON_MICROSECONDS = 3, 1000
_TOO_HEAVY = Failure.of(
    Verdict.UNSUPPORTED,
    "too_heavy",
    "This does too much work for its speed to be modelled; judge it on a GPU.",
)
_OTHER_KERNELS = Finding(
    "not_modelled",
    "warning",
    "At the timed size solve launches other kernels than at the size that the simulator can "
    "afford, so the modelled cost may be far off. It is not used to refuse this file.",
    "Judge it on a GPU for its true tier.",
)
_LOWER_BOUND = Finding(
    "cut_short", "note", "The cost counts only the part that was simulated, and the whole is more."
)
_EXCUSED = Finding(
    "uncalibrated",
    "warning",
    "This missed the pass mark, but nobody has calibrated the problem for this GPU, and the "
    "cost model does not confirm the miss. It passes.",
    "An instructor can run judge calibrate --write.",
)


def _causes(cost: Cost) -> tuple[Finding, ...]:
    return tuple(
        Finding("slow_cause", "note", sentence(f"Modelled: {c.message}"), c.advice, c.file, c.line)
        for c in cost.causes[:2]
    )


def _too_slow(speed: Speed, causes: tuple[Finding, ...]) -> Failure:
    mark = next(iter(speed.thresholds.values()))
    what = "its modelled cost is" if speed.modelled else "it takes"
    message = (
        f"The answers are right, but {what} {ratio_words(speed.ratio)} times the baseline's"
        f"{'' if speed.modelled else ' time'}, and the pass mark is {mark:g}."
    )
    return Failure.of(Verdict.TOO_SLOW, "too_slow", message).adding(*causes)
