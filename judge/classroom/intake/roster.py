"""Who is in the class, from a plain list or from an export of Canvas, Moodle or GitHub."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from pathlib import Path

from judge.classroom.intake.tables import Row, Table, heading, tidy
from judge.classroom.times import parse_moment
from judge.errors import UsageError

# Headings without their spaces and punctuation. The first that a row fills becomes its id.
_IDENTIFIERS = (
    *("username", "githubusername", "login", "netid", "sisloginid", "studentid", "sisuserid"),
    *("idnumber", "studentnumber", "sid", "userid", "id", "email", "emailaddress", "identifier"),
    *("loginid", "canvasuserid"),
)
_FULL_NAMES = ("name", "fullname", "student", "studentname")
_NAME_PARTS = ("firstname", "givenname", "lastname", "surname", "familyname")
_TIMES = ("submitted", "submittedat", "submissiontimestamp", "lastmodifiedsubmission")
_TEAMS = ("team", "teamname", "groupname", "group")
_SECTIONS = ("section", "sections")
_HEADINGS = (*_IDENTIFIERS, *_FULL_NAMES, *_NAME_PARTS, *_TIMES, *_TEAMS, *_SECTIONS)
_NOT_STUDENTS = ("", "pointspossible", "total", "average")
_CANVAS_TEST_STUDENT = "Student, Test"
_STAFF = ("teacher", "instructor", "ta", "hta")
_PARTICIPANT = re.compile(r"\D+(\d+)")
_EXTENSION = re.compile(r"Extension granted until:? *(.*?)(?: - .*)?$", re.I)  # Moodle's Status


@dataclass(frozen=True)
class Student:
    id: str
    name: str
    keys: frozenset[str]  # every identifier, case-folded; special ones are like canvas:1234
    submitted: datetime | None = None
    extension: datetime | None = None  # the deadline that Moodle gave this student
    section: str = ""
    team: str = ""

    @property
    def participant_keys(self) -> frozenset[str]:
        """Moodle's number for the student. It is valid for one assignment only."""
        return frozenset(key for key in self.keys if key.startswith("moodle:"))

    @property
    def lasting_keys(self) -> frozenset[str]:
        """The identifiers that are valid in other assignments too."""
        numbers = {key.removeprefix("moodle:") for key in self.participant_keys}
        lasting = self.keys - self.participant_keys
        return frozenset(key for key in lasting if key.rpartition(" ")[2] not in numbers)

    def completed_by(self, row: "Student") -> "Student":
        """This student, with the facts that only the row of another list has."""
        return replace(
            self,
            keys=self.keys | row.participant_keys,
            submitted=self.submitted or row.submitted,
            extension=self.extension or row.extension,
            section=self.section or row.section,
            team=self.team or row.team,
        )


def team_key(name: str) -> str:
    """The same for `Team A` and `team-a`, but not for `Team 1.1` and `Team 11`."""
    return re.sub(r"(?<!\d)[\W_]|[\W_](?!\d)", "", tidy(name).casefold()) or name


def read_table(path: Path) -> Table:
    return Table.read(path, _HEADINGS)


def read_roster(path: Path, local: tzinfo | None = None) -> list[Student]:
    """Times are read only if `local`, their time zone, is given."""
    students: dict[str, Student] = {}
    for row, student in listed_students(read_table(path), local):
        if students.setdefault(student.id.casefold(), student) != student:
            raise UsageError(f"{path}:{row.line}: {student.id} is listed twice; keep one row.")
    if not students:
        raise UsageError(
            f"{path} lists no students. Its header needs a column such as username, id or email."
        )
    return list(students.values())


def listed_students(table: Table, local: tzinfo | None = None) -> Iterator[tuple[Row, Student]]:
    identifiers, roles = table.columns(_IDENTIFIERS), table.columns(["role"])
    full, parts = table.columns(_FULL_NAMES), table.columns(_NAME_PARTS)
    canvas_ids = table.columns(["canvasuserid"]) or table.columns(["id", "userid"])
    times = table.columns(_TIMES) if local else []
    statuses = table.columns(["status"]) if local else []
    sections, teams = table.columns(_SECTIONS), table.columns(_TEAMS)
    participants = _participant_column(table)
    for row in table.rows:
        cells = [re.sub(r"^(\d+)\.0$|^'(?=[-+=@\d])", r"\1", tidy(cell)) for cell in row.cells]
        name = next((cells[i] for i in full if cells[i]), " ".join(cells[i] for i in parts).strip())
        own = [cells[i] for i in identifiers if cells[i]] or [cells[i] for i in participants]
        if heading(name or "".join(own)) in _NOT_STUDENTS and not (name and own):
            continue
        if name == _CANVAS_TEST_STUDENT or any(heading(cells[i]) in _STAFF for i in roles):
            continue
        keys = {*own, *(f"mailbox:{key.partition('@')[0]}" for key in own if "@" in key[1:])}
        keys |= {f"canvas:{cells[i]}" for i in canvas_ids if cells[i]}
        numbered = (_PARTICIPANT.fullmatch(cells[i]) for i in participants)
        keys |= {f"moodle:{found[1]}" for found in numbered if found}
        granted = _EXTENSION.search(_first(cells, statuses))
        try:
            submitted = parse_moment(stated, local) if (stated := _first(cells, times)) else None
            extension = parse_moment(granted[1], local) if granted else None
        except ValueError as error:
            raise UsageError(f"{table.path}:{row.line}: {error}.") from None
        folded = frozenset(key.casefold() for key in keys if key)
        facts = (submitted, extension, _first(cells, sections), _first(cells, teams))
        yield row, Student(own[0] if own else name, name or own[0], folded, *facts)


def _first(cells: list[str], columns: list[int]) -> str:
    """The first of these cells that has a value. A dash is no value."""
    return next((cells[i] for i in columns if cells[i].strip("-")), "")


def _participant_column(table: Table) -> list[int]:
    """Moodle's worksheet has a column of `Participant 12`, in the teacher's language."""
    if named := table.columns(["identifier"]):
        return named[:1]
    if heading(table.header[0]) in set(_HEADINGS) - {"id"}:
        return []
    first = [tidy(row.cells[0]) for row in table.rows]
    words = {cell.rstrip("0123456789") for cell in first}
    return [0] if len(words) == 1 and all(map(_PARTICIPANT.fullmatch, first)) else []
