"""The speed verdict without a GPU, from the cost model."""

from collections.abc import Iterator
from concurrent.futures import Future

from judge.grading.compile.builds import Builds
from judge.grading.correctness.suite import TestSuite
from judge.grading.events import Event, Step
from judge.grading.scope import Scope
from judge.grading.speed.advice import causes_to_name
from judge.grading.speed.baseline_cost import CostRecord, baseline_microseconds
from judge.grading.speed.counting import Counted, count, counting_bytes, reduced, steepened
from judge.grading.speed.tiers import earned_tier, too_slow
from judge.grading.stage import Failure, StageResult
from judge.problem.model import Tier, tier_reached
from judge.problem.reference import Reference
from judge.result import Finding, Kind, Place, Speed, Verdict, error, note, warning
from judge.result.wording import phrase
from judge.runner.runner import Runner
from judge.sim.cost import LENIENCY, Cost

_MOST_CAUSES = 2


class ModelledSpeed:
    """It counts in a worker of its own, while the correctness cases run."""

    def __init__(
        self, scope: Scope, builds: Builds, suite: TestSuite, record: CostRecord | None = None
    ) -> None:
        """With a `record`, the baseline is not needed."""
        assert suite.problem.speed is not None
        self._scope, self._suite, self._speed = scope, suite, suite.problem.speed
        self._backend = (builds.targets.checker or builds.targets.main).backend
        self._program = builds.checker or builds.main
        self._runner = scope.runner(self._backend, suite.problem, counting_bytes(suite.problem))
        self._record = record
        self._baseline = self._count_baseline(suite.reference)
        self._counting: Future[Counted | Failure] | None = None

    def begin(self) -> None:
        self._counting = self._count(self._suite.reference)

    def judge(self, runner: Runner, techniques: frozenset[str] | None) -> StageResult:
        self._scope.emit(Event(Step.MODELLING))
        return self.opinion(techniques)[0]

    def opinion(
        self, techniques: frozenset[str] | None = None
    ) -> tuple[StageResult, list[Finding]]:
        """The stage's result, and the main causes of the cost."""
        own = (self._counting or self._count(self._suite.reference)).result()
        if decided := self._decide(own, self._baseline.result(), techniques):
            return decided
        # The count was cut short, and the part that ran is too little to refuse the file. Count
        # again at much smaller sizes. Those can reject a solution but cannot accept it.
        smaller = Reference(reduced(self._suite.problem))
        counting, baseline = self._count(smaller), self._count_baseline(smaller)
        own = counting.result()
        own = own if isinstance(own, Failure) else steepened(own)
        again = self._decide(own, baseline.result(), techniques)
        if again and again[0].failure:
            return again
        return StageResult(Failure.of(Verdict.UNSUPPORTED, error(Kind.TOO_HEAVY, "to_model"))), []

    def _count(self, reference: Reference) -> Future[Counted | Failure]:
        return self._scope.start(
            lambda: count(reference, self._runner.result(), self._program.result())
        )

    def _count_baseline(self, reference: Reference) -> Future[float]:
        if record := self._record:
            is_reduced = reference is not self._suite.reference
            cost = record.reduced_microseconds if is_reduced else record.microseconds
            return self._scope.start(lambda: cost)
        return self._scope.start(
            lambda: baseline_microseconds(self._scope, reference, self._backend)
        )

    def _decide(
        self, own: Counted | Failure, baseline: float, techniques: frozenset[str] | None
    ) -> tuple[StageResult, list[Finding]] | None:
        if isinstance(own, Failure):
            return StageResult(own), []
        tiers, cost = self._speed.tiers, own.cost
        ratio = cost.microseconds / baseline
        tier, notes = earned_tier(modelled_tier(cost, ratio, tiers), tiers, techniques)
        if tier and own.cut_short and not own.partly_counted:
            return None
        speed = Speed(
            ratio=ratio,
            tier=tier,
            modelled=True,
            microseconds=cost.microseconds,
            baseline_microseconds=baseline,
            thresholds={tier.name: tier.ratio for tier in tiers},
            sizes=dict(self._speed.timed),
            samples=1,
            calibrated=False,
        )
        causes = [
            note(Kind.SLOW_CAUSE, "modelled", Place(cause.file, cause.line), cause=cause.phrase)
            for cause in causes_to_name(self._suite.problem, cost)[:_MOST_CAUSES]
        ]
        if tier:
            notes += tuple(_reservations(cost, ratio, tiers))
        if own.cut_short:
            notes += (note(Kind.CUT_SHORT, "lower_bound"),)
        return StageResult(None if tier else too_slow(speed, causes), notes, speed=speed), causes


def modelled_tier(cost: Cost, ratio: float, tiers: tuple[Tier, ...]) -> str | None:
    """The model refuses a file only if it misses the pass mark by more than the model's own error,
    and only if the kernels that were counted are those that a GPU would time. Where it is unsure
    of the tier, it awards the lowest.
    """
    if reached := tier_reached(ratio, tiers):
        return tiers[0].name if _is_unsure(cost, ratio, tiers) else reached
    least = ratio * cost.least_microseconds / cost.microseconds
    excused = least <= tiers[0].ratio * LENIENCY or not cost.representative
    return tiers[0].name if excused else None


def _is_unsure(cost: Cost, ratio: float, tiers: tuple[Tier, ...]) -> bool:
    most = ratio * (cost.most_microseconds / cost.microseconds)
    return not cost.representative or tier_reached(most, tiers) != tier_reached(ratio, tiers)


def _reservations(cost: Cost, ratio: float, tiers: tuple[Tier, ...]) -> Iterator[Finding]:
    """For a file that passes."""
    reached = tier_reached(ratio, tiers)
    if _is_unsure(cost, ratio, tiers):
        yield warning(Kind.NOT_MODELLED, "unsure", reason=phrase(f"doubt.{cost.doubt}"))
    elif reached is None:
        yield warning(Kind.NOT_MODELLED, "excused")
