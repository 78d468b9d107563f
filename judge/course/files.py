"""What the instructor's files say: the course, its roster and its assignments."""

import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo
from pathlib import Path

from judge.classroom.assignment import Assignment, Task
from judge.classroom.intake.class_list import read_class
from judge.classroom.intake.roster import (
    Student,
    listed_students,
    read_roster,
    read_table,
    team_key,
)
from judge.classroom.scoring.adjustments import Adjustment, read_entries
from judge.classroom.scoring.late_days import Bank
from judge.classroom.store import config_digest
from judge.classroom.times import zone
from judge.course.config import COURSE_FILE, SERVER_FILE, STATE
from judge.course.judging.tickets import problem_files
from judge.errors import UsageError
from judge.files.document import Field
from judge.runner.targets import DEVICES

FORMAT = 1
ROSTER, ASSIGNMENTS = "roster.csv", "assignments"
STUDENT, ASSISTANT, INSTRUCTOR = "student", "assistant", "instructor"
LONGEST_NAME = 150


@dataclass(frozen=True)
class Posting:
    """An assignment in a course. Students go by their case-folded ids."""

    name: str  # of its file, and in addresses
    assignment: Assignment
    device: str  # never auto, so that the whole class is judged alike
    students: frozenset[str]
    staff: frozenset[str]
    teams: Mapping[str, str]
    adjustments: Mapping[str, Adjustment]  # from the file beside the assignment
    team_adjustments: Mapping[str, Adjustment]  # by the team's key
    bank: Bank | None
    late_days: Mapping[str, int]  # for the whole course
    # These two are by slug. They are read now, because a later edit may have a mistake.
    problems: Mapping[str, dict[str, bytes]]
    digests: Mapping[str, str]  # of all that a verdict depends on

    @property
    def is_released(self) -> bool:
        release = self.assignment.release
        return release is not None and release <= datetime.now(UTC)

    def from_file(self, username: str, team: str) -> Adjustment:
        own, shared = self.adjustments.get(username), self.team_adjustments.get(team_key(team))
        return (own or Adjustment()).on_top_of(shared or Adjustment())

    def task(self, slug: str) -> Task | None:
        return next((task for task in self.assignment.tasks if task.slug == slug), None)


@dataclass(frozen=True)
class Course:
    folder: Path
    title: str
    zone: tzinfo
    staff: Mapping[str, str]  # the role of each username
    students: Mapping[str, Student]  # by case-folded id
    postings: Mapping[str, Posting]  # an assignment comes after those whose late days it shares
    notices: Sequence[str]

    @classmethod
    def load(cls, folder: Path) -> "Course":
        top = Field.read(folder / COURSE_FILE).versioned(
            FORMAT, ["title", "device", "staff"], ["timezone"]
        )
        device = top["device"].choice([name for name in DEVICES if name != "auto"])
        staff = _staff(top["staff"])
        listed = _students(folder / ROSTER)
        students = {s.id.casefold(): s for s in listed if s.id.casefold() not in staff}
        notices: list[str] = []
        postings = [
            _posting(path, device, folder / ROSTER, listed, staff, notices)
            for path in _assignment_files(folder / ASSIGNMENTS)
        ]
        return cls(
            folder,
            top["title"].text(),
            zone(top["timezone"]) if "timezone" in top else UTC,
            staff,
            students,
            _in_order(postings),
            tuple(dict.fromkeys(notices)),
        )

    def identify(self, identifier: str) -> str | None:
        """The username of the one person who has exactly this identifier."""
        key = identifier.strip().casefold()
        found = {name for name, student in self.students.items() if key in student.keys}
        found |= {key} & self.staff.keys()
        return found.pop() if len(found) == 1 and ":" not in key else None

    def sharing_late_days(self, posting: Posting, names: Sequence[str]) -> list[Posting]:
        """The assignments that the bank of `posting` calls by these names."""
        assert posting.bank is not None
        by_path = {each.assignment.path.resolve(): each for each in self.postings.values()}
        paths = ((posting.bank.path.parent / name).resolve() for name in names)
        return [by_path[path] for path in paths if path in by_path]


def course_files(folder: Path) -> Iterator[Path]:
    """All that the instructor wrote, except for server.yaml."""
    seen = set()
    for at, folders, names in os.walk(folder, followlinks=True):
        here = Path(at)
        if (real := here.resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        unwanted = (STATE, SERVER_FILE) if here == folder else ("__pycache__",)
        folders[:] = sorted(name for name in folders if name not in unwanted and name[0] != ".")
        files = (here / name for name in sorted(names) if name not in unwanted and name[0] != ".")
        yield from filter(Path.is_file, files)


def _staff(field: Field) -> dict[str, str]:
    staff = {name.casefold(): role for name, role in field.entries().items()}
    if len(staff) < len(field.entries()) or any(len(name) > LONGEST_NAME for name in staff):
        field.fail(f"each name must be different, and have at most {LONGEST_NAME} characters")
    return {name: role.choice([INSTRUCTOR, ASSISTANT]) for name, role in staff.items()}


def _students(roster: Path) -> list[Student]:
    """A new course's roster has only its header."""
    table = read_table(roster)
    students = read_roster(roster) if table.rows else []
    for row, student in listed_students(table):
        if len(student.id.casefold()) > LONGEST_NAME:
            raise UsageError(f"{roster}:{row.line}: this id has over {LONGEST_NAME} characters.")
    return students


def _assignment_files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        name = path.name.lower()
        if name.endswith((".yaml.txt", ".yml.txt")):
            raise UsageError(f"{path} would be ignored; remove .txt from its name.")
        if not name.endswith((".yaml", ".yml")) or name[0] in ".#" or name == "problems.yaml":
            continue
        if ".adjustments." in name or {"days", "assignments"} <= Field.read(path).entries().keys():
            continue  # it is read with its assignment
        if not re.fullmatch(r"\w[\w.-]{0,99}", path.stem):
            raise UsageError(
                f"The name of {path} is part of its address; use only letters, digits, - and _."
            )
        yield path


def _posting(
    path: Path,
    device: str,
    roster: Path,
    students: Sequence[Student],
    staff: Collection[str],
    notices: list[str],
) -> Posting:
    assignment = Assignment.load(path)
    device = device if assignment.device == "auto" else assignment.device
    if assignment.teams and students:
        students = read_class(assignment, roster, None).students or ()
    # An entry for nobody is no mistake: the student may have left, or the team be made on a page.
    own, shared = read_entries(
        assignment, students, lambda at, why: notices.append(f"{at.place} {why}")
    )
    if any(
        each.submission or each.files or each.submitted
        for each in (*own.values(), *shared.values())
    ):
        notices.append(
            f"`submission`, `files` and `submitted` in the adjustments of {path.name} have no "
            "effect here, because the best submission counts, at its own time."
        )
    bank = Bank.load(assignment)
    days, said = bank.allowances(students) if bank else ({}, [])
    notices += said
    return Posting(
        path.stem,
        assignment,
        device,
        frozenset(student.id.casefold() for student in students),
        frozenset(staff),
        {s.id.casefold(): s.team for s in students if s.team and assignment.teams},
        {student.id.casefold(): each for student, each in own.items()},
        shared,
        bank,
        {student.id.casefold(): left for student, left in days.items()},
        {task.slug: problem_files(task.problem) for task in assignment.tasks},
        {task.slug: config_digest(task, device) for task in assignment.tasks},
    )


def _in_order(postings: Sequence[Posting]) -> dict[str, Posting]:
    def place(posting: Posting) -> tuple[float, str]:
        deadline = posting.assignment.deadline
        return deadline.timestamp() if deadline else float("inf"), posting.name

    ordered = sorted(postings, key=place)
    for bank in {each.bank.path.resolve() for each in ordered if each.bank}:
        sharing = {
            at: (len(each.bank.earlier), each.name, each)
            for at, each in enumerate(ordered)
            if each.bank and each.bank.path.resolve() == bank
        }
        for at, (*_, each) in zip(sharing, sorted(sharing.values()), strict=True):
            ordered[at] = each
    by_name = {posting.name: posting for posting in ordered}
    for posting in ordered:
        if by_name[posting.name] is not posting:
            raise UsageError(f"Two assignments are called {posting.name}; rename one file.")
    return by_name
