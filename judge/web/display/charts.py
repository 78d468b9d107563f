"""The places of things on the ladder of tiers and on the chart of speed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from judge.learning.history import Attempt
from judge.problem.model import Problem
from judge.result import Speed

LEFT, RIGHT, TOP, BOTTOM = 66, 744, 16, 216


@dataclass(frozen=True)
class Rung:
    name: str | None  # None for the learner's own solution
    ratio: float
    reached: bool
    length: float  # of its bar, from 0 to 1


@dataclass(frozen=True)
class SpeedChart:
    device: str
    modelled: bool
    points: list[tuple[float, float, Attempt]]
    ticks: list[tuple[float, float]]  # y, and the ratio there
    tiers: list[tuple[float, str]]


def ladder(speed: Speed) -> list[Rung]:
    """The fastest first. A bar's length is in proportion to the time."""
    names = list(speed.thresholds)
    earned = names[: names.index(speed.tier) + 1] if speed.tier in names else []
    longest = max([speed.ratio, *speed.thresholds.values()])
    rungs = [Rung(None, speed.ratio, True, speed.ratio / longest)]
    rungs += [Rung(n, ratio, n in earned, ratio / longest) for n, ratio in speed.thresholds.items()]
    return sorted(rungs, key=lambda rung: rung.ratio)


def speed_chart(problem: Problem, attempts: Sequence[Attempt]) -> SpeedChart | None:
    """Only ratios obtained in the same way as the latest can be compared. The scale is log."""
    timed = [(attempt, attempt.ratio) for attempt in attempts if attempt.ratio]
    if not timed:
        return None
    last = timed[-1][0]
    timed = [(a, r) for a, r in timed if (a.device, a.modelled) == (last.device, last.modelled)]
    # A GPU's own thresholds may differ from the problem's, which the cost model uses.
    tiers = problem.speed.tiers if problem.speed and last.modelled else ()
    powers = [math.log2(r) for r in (*(r for _, r in timed), *(tier.ratio for tier in tiers))]
    low, high = math.floor(min(powers) - 0.1), math.ceil(max(powers) + 0.1)

    def y(ratio: float) -> float:
        return round(TOP + (BOTTOM - TOP) * (math.log2(ratio) - low) / (high - low), 1)

    gap = (RIGHT - LEFT) / len(timed)
    ticks = [2.0**power for power in range(low, high + 1, math.ceil((high - low) / 6))]
    return SpeedChart(
        last.device,
        last.modelled,
        [(round(LEFT + gap * (at + 0.5), 1), y(r), a) for at, (a, r) in enumerate(timed)],
        [(y(ratio), ratio) for ratio in ticks],
        [(y(tier.ratio), tier.name) for tier in tiers],
    )
