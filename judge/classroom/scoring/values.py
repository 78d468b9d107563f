"""A grade as a table shows it: points, excused, some other text, or nothing."""

import re
from dataclasses import dataclass

from judge.classroom.intake.tables import tidy

EXCUSED = "EX"  # as Canvas writes it
_NUMBER = re.compile(r"-?\d+([.,]\d+)?([eE][-+]?\d\d?)?")


def points_text(points: float | None) -> str:
    return "" if points is None else f"{points:.2f}".rstrip("0").rstrip(".")


@dataclass(frozen=True)
class GradeValue:
    text: str = ""  # equal grades have equal text

    @classmethod
    def of(cls, cell: str) -> "GradeValue":
        text = tidy(cell)
        if _NUMBER.fullmatch(text):
            return cls(points_text(float(text.replace(",", "."))))
        return cls(EXCUSED if text.upper() == EXCUSED else "" if text == "-" else text)

    @property
    def exists(self) -> bool:
        return bool(self.text)

    @property
    def excused(self) -> bool:
        return self.text == EXCUSED

    @property
    def points(self) -> float | None:
        return float(self.text) if _NUMBER.fullmatch(self.text) else None

    def may_be_lowered_by(self, new: "GradeValue") -> bool:
        """Also true if `new` is no grade, or if the two cannot be compared."""
        if not self.exists or new.excused or new == self:
            return False
        return self.points is None or new.points is None or new.points < self.points
