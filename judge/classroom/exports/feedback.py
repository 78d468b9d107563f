"""What a student is told about their grade. The page and the returned files both show this."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from judge.classroom.assignment import Assignment, Task
from judge.classroom.marking import without_seed
from judge.classroom.parts import Outcome
from judge.classroom.scoring.entries import TimeSource
from judge.classroom.scoring.grades import Grade, Line
from judge.classroom.scoring.values import points_text
from judge.classroom.store import ResultStore
from judge.classroom.times import describe
from judge.result import Finding, Result

TIME_SOURCES = {
    TimeSource.INSTRUCTOR: "set by the instructor",
    TimeSource.SERVER: "by the course server's clock",
    TimeSource.ROSTER: "from the roster or export",
    TimeSource.CANVAS: "from Canvas's late mark",
    TimeSource.COMMIT: "from a commit date, which a student can set",
    TimeSource.UNCOMMITTED: "unknown, because the file is in no commit",
    TimeSource.UNKNOWN: "unknown, and taken as on time",
}


@dataclass(frozen=True)
class Remark:
    """A finding, at one of its lines."""

    severity: str
    message: str


@dataclass(frozen=True)
class Listing:
    """One submitted file."""

    name: str
    lines: Sequence[str]
    remarks: Mapping[int, Sequence[Remark]]  # by line number


@dataclass(frozen=True)
class Answer:
    task: Task
    status: str
    points: str  # such as `8 / 10`
    result: Result | None  # without the seed
    outcomes: Sequence[Outcome]
    sentences: Sequence[str]
    listings: Sequence[Listing]  # the main file first


@dataclass(frozen=True)
class Feedback:
    title: str
    reader: str
    headline: str
    caption: str
    note: str  # from the instructor
    answers: Sequence[Answer]
    other_points: Sequence[tuple[str, str]]  # manual parts, bonus and deduction
    sentences: Sequence[str]

    @classmethod
    def for_student(cls, grade: Grade, store: ResultStore) -> "Feedback":
        student = grade.student
        reader = student.name if student.id == student.name else f"{student.name} ({student.id})"
        return cls(
            grade.assignment.title,
            ", ".join(filter(None, (reader, student.team))),
            *_headline(grade),
            grade.adjustment.note,
            [_answer(line, store, _points(line), list(_scoring(line))) for line in grade.lines],
            list(_other_points(grade)),
            list(_sentences(grade)),
        )

    @classmethod
    def for_team(cls, grade: Grade, store: ResultStore) -> "Feedback":
        """Every member receives it, so it has nothing about one member's lateness or points."""
        answers = [
            _answer(line, store, f"{line.earned or 0} / {line.task.points}", [])
            for line in grade.lines
        ]
        earned = sum(line.earned or 0 for line in grade.lines)
        caption = "points from the tests. Your own grade is in the gradebook."
        headline = f"{earned} / {grade.assignment.points}"
        return cls(
            grade.assignment.title, grade.student.team, headline, caption, "", answers, [], []
        )


def when(moment: datetime, assignment: Assignment) -> str:
    return moment.astimezone(assignment.timezone).strftime("%Y-%m-%d %H:%M:%S %Z")


def _headline(grade: Grade) -> tuple[str, str]:
    if grade.excused:
        return "Excused", "This assignment does not count for you."
    if grade.total is None:
        return "Not graded yet", "Your instructor has to look at this first."
    caption = "points, set by your instructor" if grade.overridden else "points"
    return f"{points_text(grade.total)} / {grade.assignment.total_points}", caption


def _points(line: Line) -> str:
    return (
        "excused" if line.excused else f"{points_text(line.points) or 'held'} / {line.task.points}"
    )


def _other_points(grade: Grade) -> Iterator[tuple[str, str]]:
    for name, most in grade.assignment.manual.items():
        given = points_text(grade.manual.get(name)) or "held"
        yield name, f"{given} / {most}" if name in grade.manual else "excused"
    if bonus := grade.adjustment.bonus:
        yield "Bonus", f"+{points_text(bonus)}"
    if deduction := grade.adjustment.deduction:
        yield "Deduction", f"-{points_text(deduction)}"


def _sentences(grade: Grade) -> Iterator[str]:
    assignment, timing = grade.assignment, grade.timing
    if deadline := grade.candidate.deadline:
        extension = ", with your extension" * (deadline != assignment.deadline)
        yield f"Due {when(deadline, assignment)}{extension}."
        if timing.at:
            yield f"Handed in {when(timing.at, assignment)} ({TIME_SOURCES[timing.source]})."
    if grade.late_days_left is not None:
        yield f"Late days spent here: {grade.late_days}. Late days left: {grade.late_days_left}."
    if grade.adjustment.excused and not grade.excused:
        yield "You are excused from some parts, so the others are scaled up to the full points."


def _scoring(line: Line) -> Iterator[str]:
    if line.override is not None:
        yield f"Your instructor set this score to {points_text(line.override)}."
    elif line.penalty and line.earned:
        late = f"{describe(line.late)} late" if line.late else "late"
        cost = f"{points_text(100 * line.penalty)}% of the {line.earned} points that it earned"
        yield f"This came in {late}, which costs {cost}."


def _answer(line: Line, store: ResultStore, points: str, sentences: list[str]) -> Answer:
    result, job = line.result and without_seed(line.result), line.version.job
    if not (result and job):
        return Answer(line.task, line.status, points, None, [], [line.concern, *sentences], [])
    if not result.verdict.decided:
        sentences = ["The judge could not decide. That does not count against you.", *sentences]
    if commit := line.version.commit:
        sentences = [f"The version that counts is from commit {commit[:7]}.", *sentences]
    listings = [
        Listing(name, text.rstrip("\n").split("\n"), _remarks(result.findings, name))
        for name, text in store.texts(job).items()
    ]
    return Answer(line.task, line.status, points, result, line.outcomes, sentences, listings)


def _remarks(findings: Sequence[Finding], file: str) -> dict[int, list[Remark]]:
    remarks = defaultdict(list)
    for finding in findings:
        if finding.file == file and finding.line:
            remarks[finding.line].append(Remark(finding.severity, finding.message))
        elsewhere = (finding.other_file, finding.other_line) != (finding.file, finding.line)
        if finding.other_file == file and finding.other_line and elsewhere:
            message = (
                f"This line is part of the {finding.severity} at {finding.file}:{finding.line}."
            )
            remarks[finding.other_line].append(Remark(finding.severity, message))
    return dict(remarks)
