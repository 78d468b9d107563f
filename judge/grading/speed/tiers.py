"""From a ratio to a tier, and from a missed pass mark to a failure."""

from collections.abc import Sequence

from judge.grading.stage import Failure
from judge.problem.model import Tier
from judge.result import Finding, Kind, Speed, Verdict, error, note
from judge.result.wording import phrase


def earned_tier(
    reached: str | None, tiers: Sequence[Tier], used: frozenset[str] | None
) -> tuple[str | None, tuple[Finding, ...]]:
    """The best tier up to `reached` whose techniques were used, with a note if that is lower.

    If it is not known which techniques were used, the ratio alone decides.
    """
    if reached is None or used is None:
        return reached, ()
    within = tiers[: [tier.name for tier in tiers].index(reached) + 1]
    earned = next(tier for tier in reversed(within) if used >= set(tier.techniques))
    if earned.name == reached:
        return reached, ()
    names = [phrase(f"technique_name.{t}") for t in within[-1].techniques if t not in used]
    return earned.name, (note(Kind.TECHNIQUE, "tier", tier=reached, names=names),)


def too_slow(speed: Speed, causes: Sequence[Finding]) -> Failure:
    variant = "modelled" if speed.modelled else "timed"
    found = error(Kind.TOO_SLOW, variant, ratio=speed.ratio, mark=max(speed.thresholds.values()))
    return Failure.of(Verdict.TOO_SLOW, found, *causes)
