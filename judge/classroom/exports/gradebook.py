"""Filling one column of the instructor's own export from Canvas or Moodle."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path

from judge.classroom.assignment import Assignment
from judge.classroom.intake.matching import Directory
from judge.classroom.intake.roster import Student, listed_students, read_table
from judge.classroom.intake.tables import Row, Table, csv_text, heading, tidy
from judge.classroom.scoring.records import Record
from judge.classroom.scoring.values import GradeValue
from judge.errors import UsageError
from judge.files.document import suggestion

# Canvas writes `Homework 1 (4821)`, and Moodle's gradebook `Assignment: Homework 1 (Real)`.
_TITLE_FORMS = (r"(.*)", r"(.*) \(\d+\)", r"(?:[^:]+: )?(.*) \(Real\)")


@dataclass(frozen=True)
class Gradebook:
    table: Table
    column: int
    rows: Mapping[Student, list[Row]] = field(default_factory=dict)

    @classmethod
    def load(cls, path: Path, assignment: Assignment, column: str | None = None) -> "Gradebook":
        table = read_table(path)
        book = cls(table, _column(table, column, assignment.title))
        for row, cell in book._maxima():
            stated = GradeValue.of(cell)
            if stated.points not in (None, assignment.total_points):
                raise UsageError(
                    f"{path}:{row.line}: this is graded out of {tidy(cell)}, but {assignment.path} "
                    f"gives {assignment.total_points} points; make them equal."
                )
        return book

    def for_students(self, students: Iterable[Student]) -> "Gradebook":
        """Find each student's row. A student who matches several different rows gets none."""
        directory = Directory(students)
        rows: dict[Student, list[Row]] = defaultdict(list)
        for row, listed in listed_students(self.table):
            if student := directory.same_as(listed):
                rows[student].append(row)
        single = {s: own for s, own in rows.items() if len({tuple(r.cells) for r in own}) == 1}
        return replace(self, rows=single)

    def cell(self, student: Student) -> GradeValue | None:
        rows = self.rows.get(student)
        return GradeValue.of(rows[0].cells[self.column]) if rows else None

    def takes(self, value: GradeValue) -> bool:
        """Only Canvas can import an excusal. Moodle would refuse the whole file."""
        return not value.excused or self._is_from_canvas

    def complaint(self, student: Student, record: Record) -> str | None:
        """Why importing the gradebook will not give the student this grade."""
        if (cell := self.cell(student)) is None:
            return "The export has no single row for this student." if record.value.exists else None
        if not self.takes(record.value) and not cell.excused:
            return "This export cannot mark a student as excused. Exclude the grade by hand."
        if (record.total or 0) > record.out_of and self.table.columns(["maximumgrade"]):
            return "This grade is above the maximum, which Moodle's worksheet may not accept."
        return None

    def filled(self, values: Mapping[Student, GradeValue]) -> str:
        """The export's text, with new values in the cells of these students."""
        point = "," if self._has_decimal_commas() else "."
        cells = {row.line: list(row.cells) for row in self.table.rows}
        for student, value in values.items():
            text = value.text if value.points is None else f"{value.points:.2f}".replace(".", point)
            for row in self.rows[student] if self.takes(value) else ():
                cells[row.line][self.column] = text
        return csv_text([self.table.header, *cells.values()], self.table.delimiter)

    @property
    def _is_from_canvas(self) -> bool:
        first = [heading(cell) for cell in self.table.header[:3]]
        return first[:2] == ["student", "id"] or first == ["lastname", "firstname", "id"]

    def _maxima(self) -> list[tuple[Row, str]]:
        canvas = [row for row in self.table.rows if "pointspossible" in map(heading, row.cells)]
        moodle = self.table.columns(["maximumgrade"])
        students = [row for row, _ in listed_students(self.table)]
        places = [*product(canvas, [self.column]), *product(students, moodle)]
        return [(row, row.cells[column]) for row, column in places]

    def _has_decimal_commas(self) -> bool:
        cells = (tidy(cell) for row in self.table.rows for cell in row.cells)
        return any(re.fullmatch(r"\d+,\d\d?", cell) for cell in cells)


def _column(table: Table, wanted: str | None, title: str) -> int:
    names = [tidy(cell) for cell in table.header]
    target = tidy(wanted or title).casefold()
    for form in _TITLE_FORMS:
        titles = [re.fullmatch(form, name, re.I) for name in names]
        fitting = [i for i, found in enumerate(titles) if found and found[1].casefold() == target]
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            options = " and ".join(repr(names[i]) for i in fitting)
            raise UsageError(f"{table.path} has columns {options}; choose one with --column.")
    if not wanted and table.columns(["identifier"]) and (worksheet := table.columns(["grade"])):
        return worksheet[0]
    raise UsageError(
        f"{table.path} has no column for '{wanted or title}'. Name one with --column; "
        + suggestion(wanted or title, [name for name in names if name])
    )
