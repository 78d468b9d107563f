"""The gradebook as tables. One that a waiting submission could change is held."""

import dataclasses
from collections.abc import Iterator
from dataclasses import dataclass

from judge.classroom.exports import grades_table
from judge.classroom.intake.tables import csv_text
from judge.classroom.scoring.records import Concern, Record, Standing
from judge.classroom.scoring.values import EXCUSED, points_text
from judge.course.files import STUDENT, Course, Posting
from judge.course.marks.marking import record_of, students, waiting
from judge.course.models import LogEntry, Mark, Person
from judge.i18n import recorded

_WAITING = Concern("waiting", recorded("A submission is waiting to be judged."), held=True)


@dataclass(frozen=True, slots=True)
class Cell:
    waiting: bool
    total: float | None
    so_far: float
    standing: str
    handed_in: bool

    @property
    def value(self) -> str:
        """For a spreadsheet: nothing, unless the grade is certain."""
        if self.standing == Standing.EXCUSED:
            return EXCUSED
        return "" if self.waiting else points_text(self.total)

    @property
    def shown(self) -> str:
        """For the page, which also shows what has been earned so far."""
        has_begun = self.handed_in or self.waiting or self.so_far
        return self.value or (f"({points_text(self.so_far)})" if has_begun else "-")


def gradebook(course: Course) -> list[tuple[Person, list[Cell | None]]]:
    unjudged = {name: waiting(course, posting) for name, posting in course.postings.items()}
    columns = "person", "assignment", "total", "so_far", "standing", "handed_in"
    marks = {(row[0], row[1]): row[2:] for row in Mark.objects.values_list(*columns)}

    def cell(person: Person, name: str) -> Cell | None:
        mark = marks.get((person.pk, name))
        return Cell(person.username in unjudged[name], *mark) if mark else None

    return [(person, [cell(person, name) for name in course.postings]) for person in students()]


def records(course: Course, posting: Posting) -> Iterator[tuple[Person, Record]]:
    unjudged = waiting(course, posting)
    marks = Mark.objects.filter(
        assignment=posting.name, person__is_active=True, person__role=STUDENT
    )
    for mark in marks.select_related("person").order_by("person__username"):
        record = record_of(mark)
        if mark.person.username in unjudged and not (record.excused or record.overridden):
            record = dataclasses.replace(record, total=None, concerns=(*record.concerns, _WAITING))
        yield mark.person, record


def for_staff(record: Record) -> list[Concern]:
    """Its concerns, without problems that were not handed in, and in the words of the pages."""
    by_hand = recorded("This is graded by hand, and has no points yet.")
    return [
        dataclasses.replace(each, message=by_hand) if each.topic == "not graded" else each
        for each in record.all_concerns
        if each.topic != "missing" and (record.handed_in or each.topic != "not graded")
    ]


def gradebook_csv(course: Course) -> str:
    header = ["student", "name", "section", *course.postings]
    rows = [
        [student.id, student.name, student.section, *(cell.value if cell else "" for cell in cells)]
        for person, cells in gradebook(course)
        if (student := course.students.get(person.username))
    ]
    return csv_text([header, *rows])


def grades_csv(course: Course, posting: Posting) -> str:
    """As `judge grade` writes it."""
    assignment = posting.assignment
    rows = (
        grades_table.row(assignment, each, each.all_concerns)
        for _, each in records(course, posting)
    )
    return csv_text([grades_table.header(assignment), *rows])


def log_csv() -> str:
    header = ["time", "who", "assignment", "student", "what", "before", "after", "why"]
    columns = "at", "who", "assignment", "person__username", "what", "before", "after", "why"
    entries = LogEntry.objects.order_by("pk").values_list(*columns)
    rows = ([at.isoformat(timespec="seconds"), *(c or "" for c in rest)] for at, *rest in entries)
    return csv_text([header, *rows])
