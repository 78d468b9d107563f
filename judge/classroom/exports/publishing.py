"""The files of an output folder. They are made afresh from the ledger on every run."""

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from judge.classroom.assignment import Assignment
from judge.classroom.deadlines import describe
from judge.classroom.exports import pages, similarity
from judge.classroom.exports.gradebook import Gradebook
from judge.classroom.exports.summary import Summary
from judge.classroom.intake.tables import csv_text
from judge.classroom.scoring.entries import Candidate
from judge.classroom.scoring.grades import Grade, grade
from judge.classroom.store import ResultStore
from judge.files.atomic import DRAFTS, unwritable_is_an_error, write_atomically
from judge.files.cache import content_key

FORMAT = 1
GRADES, GRADEBOOK, REPORT = "grades.csv", "gradebook.csv", "report.html"
FEEDBACK, RESULTS = "feedback", "results"
NAMES = (GRADES, GRADEBOOK, REPORT, FEEDBACK, RESULTS)


def publish(
    summary: Summary,
    candidates: Sequence[Candidate],
    store: ResultStore,
    gradebook: Gradebook | None,
    out: Path,
    compare: bool,
) -> None:
    """Write every file, and fill `summary` in on the way."""
    assignment = summary.assignment
    with unwritable_is_an_error(out):
        (out / RESULTS).mkdir(mode=0o700, exist_ok=True)  # a result holds the seed
    rows, stems = [_header(assignment)], _file_stems(c.student.id for c in candidates)
    for candidate, stem in zip(candidates, stems, strict=True):
        own = grade(assignment, candidate, store)
        record = json.dumps(_record(assignment, own), indent=1, allow_nan=False)
        write_atomically(out / RESULTS / f"{stem}.json", record)
        write_atomically(out / FEEDBACK / f"{stem}.html", pages.feedback(assignment, own))
        rows.append(_row(assignment, own))
        summary.add(own, f"{FEEDBACK}/{stem}.html", _lateness(own))
    write_atomically(out / GRADES, csv_text(rows))
    if gradebook:
        text, unplaced = gradebook.filled({s.student: s.total for s in summary.standings})
        write_atomically(out / GRADEBOOK, text)
        if unplaced:
            names = ", ".join(student.id for student in unplaced)
            summary.notices.append(f"{GRADEBOOK} has no single row for {names}.")
    summary.notices += _caveats(summary)
    resemblances = []
    if compare and not similarity.is_available():
        summary.notices.append(similarity.ABSENT)
    elif compare:
        for index, task in enumerate(assignment.tasks):
            answers = [(c.student.id, job) for c in candidates if (job := c.entries[index].job)]
            resemblances.append(similarity.compare(task, answers, store))
    write_atomically(out / REPORT, pages.class_report(summary, resemblances))
    _remove_stale(out, set(stems), gradebook is not None)


def _file_stems(ids: Iterable[str]) -> list[str]:
    """Names that are safe, and distinct even where a file system ignores case."""
    stems: dict[str, str] = {}
    for student in ids:
        stem = re.sub(r"[^\w@.-]+", "_", student).lstrip(".-")[:60] or "student"
        while stem.casefold() in stems:
            stem = f"{stem[:60]}-{content_key([student, stem])[:6]}"
        stems[stem.casefold()] = stem
    return list(stems.values())


def _remove_stale(out: Path, stems: set[str], has_gradebook: bool) -> None:
    """What an earlier run wrote and this one did not could be taken for current."""
    written = [*out.glob(f"{FEEDBACK}/*.html"), *out.glob(f"{RESULTS}/*.json")]
    stale = [path for path in written if path.stem not in stems]
    stale += [draft for folder in (".", FEEDBACK, RESULTS) for draft in (out / folder).glob(DRAFTS)]
    with unwritable_is_an_error(out):
        for path in stale if has_gradebook else [*stale, out / GRADEBOOK]:
            path.unlink(missing_ok=True)


def _caveats(summary: Summary) -> list[str]:
    caveats = []
    dated = summary.assignment.deadline is not None
    if dated and (count := summary.time_sources["unknown"]):
        caveats.append(f"Submissions with no time, taken as on time: {count}.")
    if dated and (count := summary.time_sources["commit"]):
        caveats.append(f"Submissions timed by commit dates, which a student can set: {count}.")
    if summary.unconfined:
        caveats.append(f"Files judged without full confinement: {summary.unconfined}.")
    if len(summary.devices) > 1:
        caveats.append(f"Results come from several devices: {', '.join(sorted(summary.devices))}.")
    return caveats


def _lateness(own: Grade) -> str:
    if own.late:
        return describe(own.late)
    return "marked late" if own.timing.marked_late else ""


def _header(assignment: Assignment) -> list[str]:
    tasks = [f"{task.slug}{end}" for task in assignment.tasks for end in ("", "_verdict", "_tier")]
    timing = ["submitted", "time_source", "late"]
    return ["student", "name", "total", "out_of", "status", *tasks, *timing, "attention"]


def _row(assignment: Assignment, own: Grade) -> list[str]:
    overridden = own.overridden or any(line.overridden for line in own.lines)
    status = "held" if own.total is None else "overridden" if overridden else "graded"
    row = [
        own.student.id,
        own.student.name,
        pages.points(own.total),
        str(assignment.points),
        status,
    ]
    for line in own.lines:
        speed = line.result and line.result.speed
        row += [pages.points(line.points), line.status, (speed and speed.tier) or ""]
    concerns = [line.concern for line in own.lines if line.concern]
    concerns += [] if own.candidate.on_roster else ["Not on the roster."]
    at = own.timing.at and own.timing.at.astimezone(assignment.timezone)
    timing = [at.isoformat() if at else "", own.timing.source, _lateness(own)]
    return [*row, *timing, " ".join(dict.fromkeys(concerns))]


def _record(assignment: Assignment, own: Grade) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "assignment": assignment.title,
        "student": own.student.id,
        "name": own.student.name,
        "total": own.total,
        "out_of": assignment.points,
        "overridden": own.overridden,
        "deadline": own.deadline and own.deadline.isoformat(),
        "problems": {
            line.entry.task.slug: {
                "status": line.status,
                "points": line.points,
                "out_of": line.entry.task.points,
                "earned": line.earned,
                "penalty": line.penalty,
                "overridden": line.overridden,
                "submitted": line.entry.timing.at and line.entry.timing.at.isoformat(),
                "time_source": line.entry.timing.source,
                "attention": line.concern or None,
                "result": line.result and line.result.to_dict(),
            }
            for line in own.lines
        },
    }
