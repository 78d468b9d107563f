"""The class, put together from the roster, the gradebook export and the list of teams."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge.classroom.assignment import Assignment
from judge.classroom.intake.matching import Directory
from judge.classroom.intake.roster import (
    Student,
    listed_students,
    read_roster,
    read_table,
    team_key,
)
from judge.errors import UsageError

_TEAMS_FROM_ROSTER = "roster"


@dataclass(frozen=True)
class ClassList:
    students: Sequence[Student] | None  # None if there is no roster: then the submissions tell
    unlisted: Sequence[Student] = ()  # rows of the export that match nobody on the roster


def read_class(assignment: Assignment, roster: Path | None, export: Path | None) -> ClassList:
    local = assignment.timezone if assignment.deadline else None
    teams = None
    if assignment.teams not in (None, _TEAMS_FROM_ROSTER):
        teams = assignment.path.parent / str(assignment.teams)
    listing = roster or export or teams
    students = read_roster(listing, local) if listing else []
    unlisted: list[Student] = []
    if roster and export:
        rows = dict.fromkeys(row for _, row in listed_students(read_table(export), local))
        students, unlisted = _with_export(students, list(rows))
    if teams:
        students = _with_teams(students, teams)
    elif assignment.teams is None:
        students = [replace(student, team="") for student in students]
    if assignment.teams and not any(student.team for student in students):
        where = teams or "the roster or the gradebook"
        raise UsageError(
            f"{assignment.path} has `teams`, but nobody has a team. Give {where} a column called "
            "team or group."
        )
    return ClassList(_with_one_spelling(students) if listing else None, unlisted)


def _with_export(
    students: Sequence[Student], rows: Sequence[Student]
) -> tuple[list[Student], list[Student]]:
    """Each student with what only the export says, and the rows that match no student."""
    directory, names = Directory(students), Directory(rows)
    linked = {student: row for row in rows if (student := directory.same_as(row))}
    by_identifier = set(linked.values())
    for row in rows:
        # Moodle's zip has only names and participant numbers, so its rows are matched by name too.
        by_name = row.participant_keys and row not in by_identifier and names.with_name(row.name)
        if by_name and (student := directory.with_name(row.name)):
            linked.setdefault(student, row)
    used = set(linked.values())
    merged = [s.completed_by(linked[s]) if s in linked else s for s in students]
    return merged, [row for row in rows if row not in used]


def _with_teams(students: Sequence[Student], path: Path) -> list[Student]:
    directory = Directory(students)
    teams: dict[Student, str] = {}
    for row, member in listed_students(read_table(path)):
        if not member.team:
            continue
        if not (student := directory.same_as(member) or directory.with_name(member.name)):
            raise UsageError(
                f"{path}:{row.line}: {member.id} is not one student of the class; use an "
                "identifier from the roster, or remove the row."
            )
        if team_key(teams.setdefault(student, member.team)) != team_key(member.team):
            raise UsageError(
                f"{path}:{row.line}: {member.id} is already in {teams[student]}; keep one row."
            )
    return [replace(student, team=teams.get(student, "")) for student in students]


def _with_one_spelling(students: Sequence[Student]) -> list[Student]:
    first: dict[str, str] = {}
    return [replace(s, team=first.setdefault(team_key(s.team), s.team)) for s in students]
