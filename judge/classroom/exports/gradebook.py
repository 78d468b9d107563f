"""Filling one column of the teacher's own export from Canvas or Moodle."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from judge.classroom.assignment import Assignment
from judge.classroom.intake.matching import Directory
from judge.classroom.intake.roster import Student, listed_students, read_table
from judge.classroom.intake.tables import Row, Table, csv_text, heading, tidy
from judge.errors import UsageError
from judge.files.document import suggestion

_EXCUSED = "ex"
# Canvas writes `Homework 1 (4821)`, and Moodle's gradebook `Assignment: Homework 1 (Real)`.
_TITLE_FORMS = (r"(.*)", r"(.*) \(\d+\)", r"(?:[^:]+: )?(.*) \(Real\)")


@dataclass(frozen=True)
class Gradebook:
    table: Table
    column: int

    @classmethod
    def load(cls, path: Path, assignment: Assignment, column: str | None = None) -> "Gradebook":
        table = read_table(path)
        book = cls(table, _column(table, column, assignment.title))
        for row, cell in book._maxima():
            stated = re.fullmatch(r"\d+([.,]\d+)?", tidy(cell))
            if stated and float(stated[0].replace(",", ".")) != assignment.points:
                raise UsageError(
                    f"{path}:{row.line}: this is graded out of {stated[0]}, but {assignment.path} "
                    f"gives {assignment.points} points; make them equal."
                )
        return book

    def filled(self, totals: Mapping[Student, float | None]) -> tuple[str, list[Student]]:
        """The export's new text, and the students with a total whom it has no single row for.

        A cell keeps its old value where a grade is held back or the student is excused.
        """
        directory = Directory(totals)
        rows: dict[Student, list[Row]] = {student: [] for student in totals}
        for row, listed in listed_students(self.table):
            if student := directory.same_as(listed):
                rows[student].append(row)
        point = "," if self._has_decimal_commas() else "."
        cells = {row.line: list(row.cells) for row in self.table.rows}
        unplaced = []
        for student, total in totals.items():
            if total is None:
                continue
            if len({tuple(row.cells) for row in rows[student]}) != 1:
                unplaced.append(student)
                continue
            for row in rows[student]:
                if heading(row.cells[self.column]) != _EXCUSED:
                    cells[row.line][self.column] = f"{total:.2f}".replace(".", point)
        return csv_text([self.table.header, *cells.values()], self.table.delimiter), unplaced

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
