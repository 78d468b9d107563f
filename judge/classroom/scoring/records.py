"""The record of one student's grade, as stored in `results/ID.json`.

Tables and reports are made from records. So a student who is not part of a run keeps their grade.
"""

import enum
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from judge.classroom.intake.locating import NOT_HANDED_IN
from judge.classroom.intake.roster import Student
from judge.classroom.scoring.entries import TimeSource
from judge.classroom.scoring.grades import Grade, Line
from judge.classroom.scoring.values import EXCUSED, GradeValue, points_text
from judge.classroom.times import describe

FORMAT = 1


class Standing(enum.StrEnum):
    GRADED = enum.auto()
    OVERRIDDEN = enum.auto()
    HELD = enum.auto()
    EXCUSED = enum.auto()
    KEPT = enum.auto()  # the gradebook's own grade, for a student who handed in nothing


@dataclass(frozen=True)
class Concern:
    """Something that the instructor should look at."""

    topic: str  # a word or two
    message: str
    held: bool = False  # whether the grade waits for it
    parts: str = ""  # the problems that it is about


@dataclass(frozen=True)
class ProblemRecord:
    status: str
    points: float | None
    out_of: int
    earned: int | None
    penalty: float
    overridden: bool
    submitted: str | None
    time_source: str
    attention: str | None
    result: dict[str, Any] | None  # as Result.to_dict writes it
    excused: bool = False
    parts: Mapping[str, int] = field(default_factory=dict)  # the points that each part earned
    commit: str | None = None
    source_key: str | None = None  # the folder in ledger/sources


@dataclass(frozen=True)
class Record:
    """Version 0.1.0 did not write the fields that have defaults."""

    format: int
    assignment: str  # its title
    student: str
    name: str
    total: float | None
    out_of: int
    overridden: bool
    deadline: str | None
    problems: Mapping[str, ProblemRecord]
    assignment_file: str = ""
    keys: tuple[str, ...] = ()
    submissions: tuple[str, ...] = ()  # their labels
    on_roster: bool = True
    section: str = ""
    team: str = ""
    excused: bool = False
    manual: Mapping[str, float | None] = field(default_factory=dict)
    bonus: float = 0.0
    deduction: float = 0.0
    submitted: str = ""
    time_source: str = ""
    late: str = ""
    late_days: int | None = 0  # spent here; None while late work is held
    late_days_left: int | None = None
    adjustments: str = ""  # a digest of those that were applied
    concerns: tuple[Concern, ...] = ()  # besides each problem's `attention`
    pending: tuple[Concern, ...] = ()  # why a newer grade has not replaced this one
    gradebook_value: str | None = None  # set if the grade is the gradebook's, and not the judge's
    replaces: str | None = None  # the gradebook's old value, until an export shows the new one

    @property
    def owner(self) -> Student:
        keys = frozenset(self.keys or [self.student.casefold()])
        return Student(self.student, self.name, keys, section=self.section, team=self.team)

    @property
    def value(self) -> GradeValue:
        if self.excused:
            return GradeValue(EXCUSED)
        return GradeValue.of(self.gradebook_value or points_text(self.total))

    @property
    def handed_in(self) -> bool:
        return any(problem.status not in NOT_HANDED_IN for problem in self.problems.values())

    @property
    def is_set_by_hand(self) -> bool:
        """True if no automatic score has a part in the total."""
        scores = [p.overridden or p.excused for p in self.problems.values()]
        return self.overridden or self.excused or all(scores)

    @property
    def standing(self) -> Standing:
        if self.excused:
            return Standing.EXCUSED
        if self.pending or not self.value.exists:
            return Standing.HELD
        if self.gradebook_value:
            return Standing.KEPT
        overridden = self.overridden or any(p.overridden for p in self.problems.values())
        return Standing.OVERRIDDEN if overridden else Standing.GRADED

    @property
    def all_concerns(self) -> list[Concern]:
        """Problems with the same concern are listed together."""
        if self.pending:
            return list(self.pending)
        alike: dict[tuple[str, str, bool], list[str]] = defaultdict(list)
        for slug, problem in self.problems.items():
            if problem.attention:
                topic = "late" if problem.earned else problem.status
                alike[topic, problem.attention, problem.points is None].append(slug)
        return [
            Concern(
                *key, "all problems" if len(self.problems) == len(slugs) > 1 else ", ".join(slugs)
            )
            for key, slugs in alike.items()
        ] + list(self.concerns)


def make_record(grade: Grade) -> Record:
    assignment, student, adjustment = grade.assignment, grade.student, grade.adjustment
    timing, deadline = grade.timing, grade.candidate.deadline
    return Record(
        FORMAT,
        assignment.title,
        student.id,
        student.name,
        grade.total,
        assignment.total_points,
        grade.overridden,
        deadline.isoformat() if deadline else None,
        {line.task.slug: _problem_record(line, grade.overridden) for line in grade.lines},
        assignment_file=assignment.path.name,
        keys=tuple(sorted(student.keys)),
        submissions=tuple(own.label for own, _ in grade.candidate.work.submissions),
        on_roster=grade.candidate.work.on_roster,
        section=student.section,
        team=student.team,
        excused=grade.excused,
        manual=grade.manual,
        bonus=adjustment.bonus,
        deduction=adjustment.deduction,
        submitted=timing.at.astimezone(assignment.timezone).isoformat() if timing.at else "",
        time_source=timing.source,
        late=describe(grade.late) if grade.late else "marked late" * timing.marked_late,
        late_days=grade.late_days if grade.late_days_are_known else None,
        late_days_left=grade.late_days_left,
        adjustments=adjustment.digest,
        concerns=tuple(_concerns(grade)),
    )


def with_times(record: Record) -> Record:
    """Version 0.1.0 stored the times only with each problem."""
    if record.time_source:
        return record
    judged = [p for p in record.problems.values() if p.result]
    times = [(datetime.fromisoformat(p.submitted), p.time_source) for p in judged if p.submitted]
    if not times:
        return replace(record, time_source=judged[0].time_source if judged else TimeSource.UNKNOWN)
    at, source = max(times)
    deadline = datetime.fromisoformat(record.deadline) if record.deadline else at
    late = describe(at - deadline) if at > deadline else ""
    return replace(record, submitted=at.isoformat(), time_source=source, late=late)


def _problem_record(line: Line, total_is_set: bool) -> ProblemRecord:
    version = line.version
    settled = total_is_set or line.override is not None or line.excused
    return ProblemRecord(
        line.status,
        line.points,
        line.task.points,
        line.earned,
        line.penalty,
        line.override is not None,
        version.timing.at.isoformat() if version.timing.at else None,
        version.timing.source,
        None if settled else line.concern or None,
        line.result.to_dict() if line.result else None,
        line.excused,
        {outcome.part.name or outcome.part.kind: outcome.earned for outcome in line.outcomes},
        version.commit,
        version.job.key if version.job else None,
    )


def _concerns(grade: Grade) -> Iterator[Concern]:
    if not grade.candidate.work.on_roster:
        yield Concern("not on roster", "This submission matches no single student on the roster.")
    if grade.excused:
        return
    if (total := grade.adjustment.total) is not None:
        # Parts that are not graded yet count as 0 here, since they can only add points.
        if (known := grade.known_points) > total:
            yield _lower_by_hand(total, known, "total", "")
        return
    for line in grade.lines:
        if line.override is not None and not line.excused and line.least > line.override:
            yield _lower_by_hand(line.override, line.least, "scores", line.task.slug)
    if waiting := [name for name, points in grade.manual.items() if points is None]:
        yield Concern("not graded", "Give the points under `manual`.", True, ", ".join(waiting))


def _lower_by_hand(given: float, earned: float, key: str, slug: str) -> Concern:
    message = (
        f"Your `{key}` entry gives {points_text(given)}, but the work now earns "
        f"{points_text(earned)}. Remove the entry if it is out of date."
    )
    return Concern("set by hand", message, parts=slug)
