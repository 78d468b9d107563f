"""What late work costs."""

import math
import re
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path

from judge.classroom.times import describe, for_reader, length
from judge.files.document import Field
from judge.i18n import _, is_translating, sentences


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
        said = []
        if self.grace:
            said.append(_("Up to {time} late is free.", time=for_reader(describe(self.grace))))
        percent = 100 * self.penalty
        if self.penalty and self.per:
            time = for_reader(describe(self.per))
            time = time if is_translating() else time.removeprefix("1 ")
            said.append(
                _("Late work loses {percent:g}% for each {time} begun.", percent=percent, time=time)
            )
        elif self.penalty:
            said.append(_("Late work loses {percent:g}%.", percent=percent))
        if self.cutoff:
            said.append(
                _(
                    "Work more than {time} late earns nothing.",
                    time=for_reader(describe(self.cutoff)),
                )
            )
        elif self.cutoff is not None:
            said.append(_("Work that is late earns nothing."))
        return sentences(*said)

    @property
    def highest_cost(self) -> float:
        return self.cost(timedelta.max)


def percentage(field: Field) -> float:
    found = re.fullmatch(r"(\d+(?:[.,]\d+)?)\s*%", field.text())
    if not found or (percent := float(found[1].replace(",", "."))) > 100:
        field.fail(f"expected a percentage from 0% to 100%, not '{field.text()}'")
    return percent / 100
