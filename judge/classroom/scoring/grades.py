"""From results to one student's grade: lateness, late days and the instructor's adjustments."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from judge.classroom.assignment import Assignment, Task
from judge.classroom.intake.locating import Status, expected_names
from judge.classroom.intake.roster import Student
from judge.classroom.parts import Outcome
from judge.classroom.scoring.adjustments import Adjustment
from judge.classroom.scoring.entries import Candidate, Entry, Timing, Version
from judge.classroom.scoring.late_days import Balance
from judge.i18n import recorded
from judge.jobs.job import Job
from judge.result import Result, Verdict


@dataclass(frozen=True)
class Line:
    """One task of a grade."""

    task: Task
    version: Version  # the one that counts
    status: str  # the verdict, or why there is none
    result: Result | None
    earned: int | None  # before lateness and adjustments; None if it is not known
    late: timedelta | None  # None if it was on time, or has no time
    penalty: float  # a fraction of what was earned
    least: float  # the points after lateness are certainly in this range
    most: float
    concern: str = ""  # for the instructor
    override: float | None = None
    excused: bool = False

    @property
    def automatic(self) -> float | None:
        """The points without adjustments. None if the judge cannot know them."""
        return self.least if self.earned is not None and self.least == self.most else None

    @property
    def points(self) -> float | None:
        if self.excused:
            return None
        return self.automatic if self.override is None else self.override

    @property
    def held(self) -> bool:
        return self.points is None and not self.excused

    @property
    def undecided(self) -> bool:
        """True if the file was judged, and the judge could not decide."""
        return self.result is not None and self.earned is None

    @property
    def outcomes(self) -> list[Outcome]:
        return (self.task.outcomes(self.result) if self.result else None) or []


@dataclass(frozen=True)
class Grade:
    assignment: Assignment
    candidate: Candidate
    lines: tuple[Line, ...]
    late_days: int = 0  # spent on this assignment
    balance: Balance | None = None  # before that
    withheld: bool = False  # for a reason that is in none of the lines

    @property
    def student(self) -> Student:
        return self.candidate.work.student

    @property
    def adjustment(self) -> Adjustment:
        return self.candidate.adjustment

    @property
    def excused(self) -> bool:
        return self.adjustment.excused >= self.assignment.maxima.keys()

    @property
    def overridden(self) -> bool:
        return self.adjustment.total is not None

    @property
    def manual(self) -> dict[str, float | None]:
        """The points of each manual part that counts. None if nobody has given them yet."""
        nothing = self.assignment.missing_is_zero and not self.candidate.handed_in
        counted = (name for name in self.assignment.manual if name not in self.adjustment.excused)
        return {name: self.adjustment.manual.get(name, 0 if nothing else None) for name in counted}

    @property
    def scale(self) -> float:
        """If some parts are excused, the others are scaled up to the full points."""
        whole = self.assignment.total_points
        counted = whole - sum(self.assignment.maxima[name] for name in self.adjustment.excused)
        return whole / counted if counted else 1.0

    @property
    def known_points(self) -> float:
        """The total without the parts that are held, and without the instructor's own `total`."""
        parts = [*(line.points for line in self.lines), *self.manual.values()]
        points = sum(filter(None, parts)) * self.scale
        return round(max(0.0, points + self.adjustment.bonus - self.adjustment.deduction), 2)

    @property
    def total(self) -> float | None:
        if self.excused or self.withheld:
            return None
        if self.overridden:
            return self.adjustment.total
        held = any(line.held for line in self.lines) or None in self.manual.values()
        return None if held else self.known_points

    @property
    def timing(self) -> Timing:
        """That of the answer which came in last."""
        timings = [line.version.timing for line in self.lines if line.version.job]
        return max(timings, key=lambda t: t.at.timestamp() if t.at else 0, default=Timing())

    @property
    def late(self) -> timedelta | None:
        return max((line.late for line in self.lines if line.late), default=None)

    @property
    def late_days_left(self) -> int | None:
        known = self.balance and not self.balance.doubt and self.late_days_are_known
        return self.balance.left - self.late_days if self.balance and known else None

    @property
    def late_days_are_known(self) -> bool:
        """False while late work is held, because settling it may spend more days."""
        deadline = self.candidate.deadline
        return self.overridden or not any(
            timing.doubt or (timing.at and deadline and timing.at > deadline)
            for line, entry in zip(self.lines, self.candidate.entries, strict=True)
            if line.held
            for timing in (version.timing for version in entry.versions)
        )


def grade(
    assignment: Assignment,
    candidate: Candidate,
    result_of: Callable[[Job], Result | None],
    balance: Balance | None,
) -> Grade:
    """Spends the fewest late days that give the most points."""
    jobs = (version.job for version in candidate.versions if version.job)
    scorer = _Scorer(assignment, candidate, {job.key: result_of(job) for job in jobs})
    usable = balance.usable if balance and candidate.adjustment.total is None else 0
    options = [scorer.lines(days) for days in range(usable + 1)]
    days = max(range(usable + 1), key=lambda days: _worth(options[days]))
    lines = options[days]
    if days and balance and balance.doubt:
        lines = tuple(
            replace(without, most=line.most, concern=balance.doubt)
            if without.automatic is not None and without.most != line.most
            else without
            for without, line in zip(options[0], lines, strict=True)
        )
        days = 0
    return Grade(assignment, candidate, lines, days, balance)


def _worth(lines: tuple[Line, ...]) -> tuple[float, float]:
    counted = [line for line in lines if line.override is None and not line.excused]
    return sum(line.least for line in counted), sum(line.most for line in counted)


@dataclass(frozen=True)
class _Scorer:
    assignment: Assignment
    candidate: Candidate
    results: Mapping[str, Result | None]  # by the job's key

    def lines(self, late_days: int) -> tuple[Line, ...]:
        deadline = self.candidate.deadline and self.candidate.deadline + timedelta(days=late_days)
        return tuple(self._best(entry, deadline) for entry in self.candidate.entries)

    def _best(self, entry: Entry, deadline: datetime | None) -> Line:
        """If some version might earn more than the best known one, that version holds the grade."""
        lines = [self._line(entry.task, version, deadline) for version in entry.versions]
        best = max(
            lines, key=lambda line: (line.most, line.automatic is not None, line.earned or 0)
        )
        adjustment, slug = self.candidate.adjustment, entry.task.slug
        return replace(
            best, override=adjustment.scores.get(slug), excused=slug in adjustment.excused
        )

    def _line(self, task: Task, version: Version, deadline: datetime | None) -> Line:
        status, result, earned, concern = self._judged(task, version)
        policy, timing = self.assignment.late, version.timing
        late = timing.at - deadline if timing.at and deadline and timing.at > deadline else None
        lowest = highest = policy.cost(late) if late else 0.0
        if timing.doubt and deadline:
            highest = policy.highest_cost
            if timing.marked_late and deadline == self.assignment.deadline:
                lowest = policy.cost(timedelta(seconds=1))
        if earned and lowest != highest:
            concern = f"{timing.doubt} Give the time as `submitted`."
        elif earned and lowest == 1:
            concern = recorded(
                "It would earn {earned} points, but it is too late to earn any.", earned=earned
            )
        least = round((earned or 0) * (1 - highest), 2)
        most = round((task.points if earned is None else earned) * (1 - lowest), 2)
        penalty = lowest if lowest == highest else 0.0
        return Line(task, version, status, result, earned, late, penalty, least, most, concern)

    def _judged(self, task: Task, version: Version) -> tuple[str, Result | None, int | None, str]:
        """The status, the result, the points that it earned, and any concern."""
        if version.job is None:
            zero = version.status is Status.MISSING and self.assignment.missing_is_zero
            return version.status, None, 0 if zero else None, version.note
        if (result := self.results[version.job.key]) is None:
            return Verdict.JUDGE_ERROR, None, None, "Its stored result is gone; grade again."
        if not result.verdict.decided:
            return result.verdict, result, None, result.findings[0].message
        if version.uncertain and result.verdict not in (Verdict.ACCEPTED, Verdict.TOO_SLOW):
            note = (
                f"Expected {expected_names(self.assignment, task)}, but found {version.job.file}. "
                "It fails the tests, so it may be the answer to another problem."
            )
            return Status.MISNAMED, None, None, note
        if (earned := task.earned(result)) is None:
            note = recorded("It is rejected, but the result does not say which test groups fail.")
            return result.verdict, result, None, note
        return result.verdict, result, earned, ""
