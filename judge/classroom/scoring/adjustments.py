"""The instructor's word on single students: extensions, times, files and scores.

It lives in a file of its own, which the judge only reads, so every regrade applies it again.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from judge.classroom.assignment import Assignment
from judge.classroom.deadlines import due, is_length, length, moment
from judge.classroom.intake.matching import Directory
from judge.classroom.intake.roster import Student
from judge.files.document import Field, suggestion
from judge.files.text import read_text

FORMAT = 1


@dataclass(frozen=True)
class Adjustment:
    deadline: datetime | None = None
    submitted: datetime | None = None
    files: Mapping[str, str] = field(default_factory=dict)  # by slug
    scores: Mapping[str, float] = field(default_factory=dict)  # by slug; lateness spares them
    total: float | None = None
    note: str = ""  # the student reads it


def adjustments_path(assignment: Assignment) -> Path:
    """`hw1.adjustments.yaml` for `hw1.yaml`, unless only `hw1.adjustments.yml` exists."""
    usual, short = (assignment.path.with_suffix(f".adjustments.{end}") for end in ("yaml", "yml"))
    return short if short.exists() and not usual.exists() else usual


def read_adjustments(
    assignment: Assignment, students: Sequence[Student]
) -> dict[Student, Adjustment]:
    path = adjustments_path(assignment)
    lines = read_text(path).splitlines() if path.exists() else []
    if not any(line.partition("#")[0].strip() for line in lines):
        return {}
    listed = Field.read(path).versioned(FORMAT, ["students"])["students"]
    directory = Directory(students)
    found: dict[Student, Adjustment] = {}
    for name, entry in (listed.entries() if listed.node.value else {}).items():
        if (student := directory.find(name)) is None:
            near = suggestion(name, [student.id for student in students])
            fix = near if near.endswith("?") else "use a name from the first column of grades.csv"
            entry.fail(f"this is not one student of the class; {fix}")
        if student in found:
            entry.fail(f"{student.id} already has an entry; merge the two")
        found[student] = _adjustment(entry, assignment)
    return found


def _adjustment(entry: Field, assignment: Assignment) -> Adjustment:
    keys = entry.record([], ["extension", "submitted", "files", "scores", "total", "note"])
    slugs = [task.slug for task in assignment.tasks]
    files, scores = (keys[key].entries(slugs) if key in keys else {} for key in ("files", "scores"))
    return Adjustment(
        _extended(keys["extension"], assignment) if "extension" in keys else None,
        moment(keys["submitted"], assignment.timezone) if "submitted" in keys else None,
        {slug: file.text() for slug, file in files.items()},
        {slug: _score(score, assignment.task(slug).points) for slug, score in scores.items()},
        _score(keys["total"], assignment.points) if "total" in keys else None,
        keys["note"].text() if "note" in keys else "",
    )


def _extended(extension: Field, assignment: Assignment) -> datetime:
    if assignment.deadline is None:
        extension.fail(f"{assignment.path} has no deadline to extend")
    if is_length(extension):
        return assignment.deadline + length(extension)
    if (until := due(extension, assignment.timezone)) < assignment.deadline:
        extension.fail("this is earlier than the assignment's deadline; check the date")
    return until


def _score(score: Field, most: int) -> float:
    if "/" in score.text():  # it would be read as a division
        score.fail(f"give the points alone, not '{score.text()}'")
    if not 0 <= (points := score.number()) <= most:
        score.fail(f"expected 0 to {most} points, not {score.text()}")
    return points
