"""The parts into which a problem's points are divided. Each part is earned whole or not at all."""

import enum
from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction

from judge.i18n import recorded
from judge.result import GroupName, GroupStatus

_GROUP_TITLES: Mapping[str, str] = {
    GroupName.EXAMPLE: recorded("the example"),
    GroupName.SMALL: recorded("small sizes"),
    GroupName.UNEVEN: recorded("uneven shapes"),
    GroupName.SPECIAL: recorded("special values"),
    GroupName.FULL_SIZE: recorded("full size"),
    GroupName.SAFETY: recorded("memory and race safety"),
}


class PartKind(enum.StrEnum):
    CORRECTNESS = enum.auto()  # all the tests together
    GROUP = enum.auto()  # one test group
    SPEED = enum.auto()  # what one speed tier adds to the tier before it


@dataclass(frozen=True)
class Part:
    kind: PartKind
    name: str  # of the group or the tier; empty for correctness
    points: int

    @property
    def title(self) -> str:
        if self.kind is PartKind.GROUP:
            return _GROUP_TITLES[self.name]
        return (
            recorded("speed ({name})", name=self.name)
            if self.kind is PartKind.SPEED
            else recorded("correctness")
        )


@dataclass(frozen=True)
class Outcome:
    part: Part
    status: GroupStatus

    @property
    def earned(self) -> int:
        return self.part.points if self.status is GroupStatus.PASSED else 0


def divide(points: int, weights: Mapping[str, float]) -> dict[str, int]:
    """Whole points in proportion to the weights, which add up to `points`.

    Each share is rounded down, and the largest remainders get the points that are left. In a tie
    the later name wins, so that the harder groups get them.
    """
    total = sum(map(Fraction, weights.values()))
    exact = {name: points * Fraction(weight) / total for name, weight in weights.items()}
    shares = {name: int(share) for name, share in exact.items()}
    by_remainder = sorted(exact, key=lambda name: exact[name] % 1)[::-1]
    for name in by_remainder[: points - sum(shares.values())]:
        shares[name] += 1
    return shares
