"""The rows of grades.csv and changes.csv."""

from collections.abc import Iterable, Sequence

from judge.classroom.assignment import Assignment
from judge.classroom.exports.summary import Change
from judge.classroom.scoring.records import Concern, ProblemRecord, Record
from judge.classroom.scoring.values import points_text


def header(assignment: Assignment) -> list[str]:
    """Newer columns come last, so that scripts which count columns keep working."""
    tasks = [f"{task.slug}{end}" for task in assignment.tasks for end in ("", "_verdict", "_tier")]
    return [
        *("student", "name", "total", "out_of", "status", *tasks),
        *("submitted", "time_source", "late", "attention"),
        *("section", "team", "late_days", "late_days_left", "bonus", "deduction"),
        *(f"{name}_manual" for name in assignment.manual),
    ]


def row(assignment: Assignment, record: Record, concerns: Sequence[Concern]) -> list[str]:
    tasks = [_cells(record.problems.get(task.slug)) for task in assignment.tasks]
    late_days = record.late_days if assignment.late.bank else None
    numbers = (late_days, record.late_days_left, record.bonus or None, record.deduction or None)
    return [
        *(record.student, record.name, points_text(record.total), str(record.out_of)),
        *(record.standing, *(cell for cells in tasks for cell in cells)),
        *(record.submitted, record.time_source, record.late),
        " ".join(dict.fromkeys(concern.message for concern in concerns)),
        *(record.section, record.team, *map(points_text, numbers)),
        *(points_text(record.manual.get(name)) for name in assignment.manual),
    ]


def _cells(problem: ProblemRecord | None) -> tuple[str, str, str]:
    if problem is None:
        return "", "", ""
    speed = (problem.result or {}).get("speed") or {}
    return points_text(problem.points), problem.status, speed.get("tier") or ""


def change_rows(changes: Iterable[Change]) -> list[Sequence[str]]:
    rows: list[Sequence[str]] = [("student", "name", "table", "before", "after", "outcome")]
    for c in changes:
        rows.append(
            (c.student, c.name, c.table, c.before, c.after, "held" if c.held else "changed")
        )
    return rows
