"""What late work costs."""

import math
import re
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from judge.classroom.times import describe, length
from judge.files.document import Field


@dataclass(frozen=True)
class LatePolicy:
    """With no penalty and no cutoff, lateness is reported and costs nothing."""

    penalty: float = 0.0  # a fraction of the points earned
    per: timedelta | None = None  # charged for each period that has begun; None charges it once
    grace: timedelta = timedelta(0)
    cutoff: timedelta | None = None  # anything later earns nothing
    bank: Path | None = None  # the file that gives students late days

    @classmethod
    def read(cls, field: Field) -> "LatePolicy":
        keys = field.record([], ["penalty", "per", "grace", "cutoff", "bank"])
        if "per" in keys and ("penalty" not in keys or not length(keys["per"])):
            keys["per"].fail("this needs a `penalty` beside it, and a length above zero")
        if "bank" in keys and not keys.keys() & {"penalty", "cutoff"}:
            keys["bank"].fail("late days are of no use while lateness is free; add a `penalty`")
        return cls(
            percentage(keys["penalty"]) if "penalty" in keys else 0.0,
            length(keys["per"]) if "per" in keys else None,
            length(keys["grace"]) if "grace" in keys else timedelta(0),
            length(keys["cutoff"]) if "cutoff" in keys else None,
            field.path.parent / keys["bank"].text() if "bank" in keys else None,
        )

    def cost(self, late: timedelta) -> float:
        """The fraction of the points that work this late loses."""
        if late <= self.grace:
            return 0.0
        if self.cutoff is not None and late > self.cutoff:
            return 1.0
        return min(1.0, self.penalty * (math.ceil(late / self.per) if self.per else 1))

    @property
    def words(self) -> str:
        """For students."""
        each = f" for each {describe(self.per).removeprefix('1 ')} begun" if self.per else ""
        cutoff = f"more than {describe(self.cutoff)} late" if self.cutoff else "that is late"
        sentences = [
            f"Up to {describe(self.grace)} late is free." if self.grace else "",
            f"Late work loses {100 * self.penalty:g}%{each}." if self.penalty else "",
            "" if self.cutoff is None else f"Work {cutoff} earns nothing.",
        ]
        return " ".join(filter(None, sentences))

    @property
    def highest_cost(self) -> float:
        return self.cost(timedelta.max)


def percentage(field: Field) -> float:
    found = re.fullmatch(r"(\d+(?:[.,]\d+)?)\s*%", field.text())
    if not found or (percent := float(found[1].replace(",", "."))) > 100:
        field.fail(f"expected a percentage from 0% to 100%, not '{field.text()}'")
    return percent / 100
