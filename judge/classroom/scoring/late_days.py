"""A bank of late days that several assignments share.

The instructor writes the bank's file. Beside it, the judge keeps one file for each assignment,
with the days that each student spent there.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from judge.classroom.assignment import Assignment
from judge.classroom.intake.matching import Directory
from judge.classroom.intake.roster import Student
from judge.classroom.stored_json import read_json, write_json
from judge.files.document import Field
from judge.i18n import recorded

FORMAT = 1
_MOST_DAYS = 365


@dataclass(frozen=True)
class Balance:
    """One student's late days, before this assignment."""

    left: int
    usable: int  # on this assignment
    doubt: str = ""  # why `left` may be too high


@dataclass(frozen=True)
class Spending:
    student: str
    name: str
    keys: tuple[str, ...]
    days: int | None  # None while the student's late work is held

    @classmethod
    def of(cls, student: Student, days: int | None) -> "Spending":
        return cls(student.id, student.name, tuple(sorted(student.lasting_keys)), days)

    @property
    def owner(self) -> Student:
        return Student(self.student, self.name, frozenset(self.keys))


@dataclass(frozen=True)
class _SpendingFile:
    format: int
    students: tuple[Spending, ...]


@dataclass(frozen=True)
class Bank:
    path: Path
    days: int
    per_assignment: int
    own_days: Mapping[str, Field]  # students who have another number of days
    earlier: Sequence[str]  # assignments, as the bank's file names them
    current: str
    later: Sequence[str]

    @classmethod
    def load(cls, assignment: Assignment) -> "Bank | None":
        if (path := assignment.late.bank) is None:
            return None
        optional = ["per_assignment", "students"]
        top = Field.read(path).versioned(FORMAT, ["days", "assignments"], optional)
        names = [os.path.normpath(item.text()) for item in top["assignments"].items()]
        if len({Path(name) for name in names}) < len(names):
            top["assignments"].fail("an assignment appears twice; keep one")
        own = [
            name for name in names if (path.parent / name).resolve() == assignment.path.resolve()
        ]
        if not own:
            name = os.path.relpath(assignment.path, path.parent)
            top["assignments"].fail(f"add {name}, in the order of the deadlines")
        at = names.index(own[0])
        return cls(
            path,
            _days(top["days"]),
            _days(top["per_assignment"]) if "per_assignment" in top else _MOST_DAYS,
            top["students"].entries() if "students" in top and top["students"].node.value else {},
            names[:at],
            own[0],
            names[at + 1 :],
        )

    def allowances(self, students: Sequence[Student]) -> tuple[dict[Student, int], list[str]]:
        """Each student's days for the whole course, and notices for the instructor."""
        directory, notices, left = Directory(students), [], dict.fromkeys(students, self.days)
        for name, days in self.own_days.items():
            if student := directory.find(name):
                left[student] = _days(days)
            else:  # not an error: the student may have left the course
                notices.append(f"{days.place} this is not one student of the class.")
        return left, notices

    def balance(self, allowance: int, spent: Mapping[str, int | None], doubt: str = "") -> Balance:
        """`spent` has the days of earlier assignments. They are None while late work is held."""
        for name in (name for name, days in spent.items() if days is None):
            doubt = recorded("Late days cannot be counted while {name} is held.", name=name)
        left = max(0, allowance - sum(filter(None, spent.values())))
        return Balance(left, min(left, self.per_assignment), doubt)

    def balances(self, students: Sequence[Student]) -> tuple[dict[Student, Balance], list[str]]:
        """Each student's balance from the files of days spent, and notices for the instructor."""
        allowances, notices = self.allowances(students)
        doubts = dict.fromkeys(students, "")
        days: dict[Student, dict[str, int | None]] = {student: {} for student in students}
        for name in self.earlier:
            if (spent := self._read(name)) is None:
                doubt = recorded("Late days cannot be counted until {name} is graded.", name=name)
                doubts = dict.fromkeys(students, doubt)
                continue
            matched = _match(students, spent)
            unmatched = [s.student for s in set(spent) - set(matched.values()) if s.days != 0]
            for student in students:
                if own := matched.get(student):
                    days[student][name] = own.days
                elif unmatched:
                    doubts[student] = (
                        f"Late days cannot be counted: {name} has no student of this name, but "
                        f"{min(unmatched)} spent some there. Grade both with the same --roster."
                    )
        return {s: self.balance(allowances[s], days[s], doubts[s]) for s in students}, notices

    def record(self, spent: Mapping[Student, int | None], absent: Iterable[Student]) -> list[str]:
        """Store what these students spent, and return notices for the instructor.

        A student who is `absent` from this run keeps the days that an earlier run recorded.
        """
        old = self._read(self.current) or ()
        students = [*spent, *absent]
        matched = _match(students, old)
        before = {s: matched[s].days if s in matched else 0 for s in students}
        after = before | dict(spent)
        paired = set(matched.values())
        rows = [Spending.of(s, after[s]) for s in students] + [s for s in old if s not in paired]
        write_json(self._file(self.current), _SpendingFile(FORMAT, tuple(rows)))
        changed = [student.id for student in students if before[student] != after[student]]
        graded = [name for name in self.later if self._file(name).exists()]
        if not (changed and graded):
            return []
        return [f"The late days of {', '.join(changed)} changed. Grade {', '.join(graded)} again."]

    def _read(self, assignment: str) -> tuple[Spending, ...] | None:
        if not (file := self._file(assignment)).exists():
            return None
        return read_json(file, _SpendingFile, FORMAT, f"grade {assignment} again").students

    def _file(self, assignment: str) -> Path:
        name = os.path.splitext(assignment)[0].replace(os.sep, "--")
        return self.path.with_suffix(".spent") / f"{name}.json"


def _match(students: Sequence[Student], spent: Sequence[Spending]) -> dict[Student, Spending]:
    """By identifier, or else by name: one assignment may come from Canvas and the next from git."""
    directory, names = Directory(students), Directory(row.owner for row in spent)
    matched = {student: row for row in spent if (student := directory.same_as(row.owner))}
    paired = set(matched.values())
    for row in spent:
        student = names.with_name(row.name) and directory.with_name(row.name)
        if student and row not in paired:
            matched.setdefault(student, row)
    return matched


def _days(field: Field) -> int:
    if not 0 <= (days := field.integer()) <= _MOST_DAYS:
        field.fail(f"expected 0 to {_MOST_DAYS} days, not {field.text()}")
    return days
