"""From results to a grade: lateness, overrides, and what must wait for the instructor."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from judge.classroom.assignment import Assignment
from judge.classroom.intake.roster import Student
from judge.classroom.scoring.entries import Candidate, Entry, Timing
from judge.classroom.store import ResultStore
from judge.result import Result

TIME_SOURCES = {
    "instructor": "set by the instructor",
    "roster": "from the roster or export",
    "canvas": "from Canvas's late mark",
    "commit": "from a commit date, which a student can set",
    "unknown": "unknown, and taken as on time",
}


@dataclass(frozen=True)
class Line:
    """One task of a grade. `points` is None while it waits for the instructor."""

    entry: Entry
    status: str  # the verdict, or why there is none
    result: Result | None
    earned: int | None  # before lateness and overrides
    late: timedelta | None  # None if it was on time, or nobody knows by how much
    penalty: float  # a fraction of what was earned
    overridden: bool
    points: float | None
    concern: str  # for the instructor; empty if there is none


@dataclass(frozen=True)
class Grade:
    candidate: Candidate
    deadline: datetime | None
    lines: tuple[Line, ...]

    @property
    def student(self) -> Student:
        return self.candidate.student

    @property
    def overridden(self) -> bool:
        return self.candidate.adjustment.total is not None

    @property
    def total(self) -> float | None:
        if self.overridden:
            return self.candidate.adjustment.total
        points = [line.points for line in self.lines if line.points is not None]
        return round(sum(points), 2) if len(points) == len(self.lines) else None

    @property
    def timing(self) -> Timing:
        """That of the answer which came in last."""
        timings = [line.entry.timing for line in self.lines if line.entry.job]
        return max(timings, key=lambda t: t.at.timestamp() if t.at else 0, default=Timing())

    @property
    def late(self) -> timedelta | None:
        return max((line.late for line in self.lines if line.late), default=None)


def grade(assignment: Assignment, candidate: Candidate, store: ResultStore) -> Grade:
    deadline = candidate.adjustment.deadline or assignment.deadline
    lines = (
        _line(
            assignment, candidate, entry, store.result(entry.job) if entry.job else None, deadline
        )
        for entry in candidate.entries
    )
    return Grade(candidate, deadline, tuple(lines))


def _line(
    assignment: Assignment,
    candidate: Candidate,
    entry: Entry,
    result: Result | None,
    deadline: datetime | None,
) -> Line:
    status, earned, concern = entry.status, None, entry.note
    if result:
        status, earned = str(result.verdict), entry.task.earned(result)
        concern = result.findings[0].message if earned is None else ""
    elif entry.job:
        status, concern = "judge_error", "Its result is gone from the ledger; grade again."
    elif status == "missing" and assignment.missing_is_zero:
        earned = 0

    at = entry.timing.at
    late = at - deadline if at and deadline and at > deadline else None
    penalty: float | None = assignment.late.cost(late) if late else 0.0
    if entry.timing.marked_late and deadline:
        extended = candidate.adjustment.deadline is not None
        penalty = assignment.late.cost_of_any_lateness(extended=extended)
    points = None if earned is None else round(earned * (1 - (penalty or 0)), 2)
    if penalty is None and earned:
        points, concern = None, "Canvas marks this late, but gives no time to charge it by."

    override = candidate.adjustment.scores.get(entry.task.slug)
    if override is not None:
        points = override
    if override is not None or candidate.adjustment.total is not None:
        concern = ""
    return Line(
        entry, status, result, earned, late, penalty or 0, override is not None, points, concern
    )
