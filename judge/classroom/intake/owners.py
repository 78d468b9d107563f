"""Giving each student the submissions that count for them: their own, or their team's."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from judge.classroom.intake.class_list import ClassList
from judge.classroom.intake.matching import owning_students, owning_teams
from judge.classroom.intake.roster import Student
from judge.classroom.intake.submissions import Submission


@dataclass(frozen=True)
class Work:
    """What counts for one student."""

    student: Student
    on_roster: bool
    # Each submission with the student whose time of submission applies to it.
    submissions: Sequence[tuple[Submission, Student]]


def share_out(class_list: ClassList, submissions: Sequence[Submission]) -> list[Work]:
    """The roster's students and anyone else who handed in work, in the order of their ids."""
    roster = class_list.students or ()
    members: dict[str, list[Student]] = defaultdict(list)
    for student in roster:
        members[student.team].append(student)
    handed: dict[Student, list[tuple[Submission, Student]]] = {s: [] for s in roster}
    teams, owners = owning_teams(roster, submissions), owning_students(roster, submissions)
    exported = owning_students(class_list.unlisted, submissions)
    for submission, team, owner, row in zip(submissions, teams, owners, exported, strict=True):
        if team:
            for member in members[team]:
                handed[member].append((submission, member))
            continue
        owner = owner or _unlisted_student(submission, row)
        for member in members[owner.team] if owner.team else [owner]:
            handed.setdefault(member, []).append((submission, owner))
    listed = set(handed if class_list.students is None else roster)
    everyone = sorted(handed, key=lambda student: student.id.casefold())
    return [Work(student, student in listed, handed[student]) for student in everyone]


def _unlisted_student(submission: Submission, row: Student | None) -> Student:
    """The owner of a submission that matches nobody on the roster. The export may know its time."""
    names = (submission.label, submission.platform_id, submission.number)
    keys = frozenset(name.casefold() for name in names if name)
    student = Student(submission.label, submission.name, keys)
    return replace(student.completed_by(row), team="") if row else student
