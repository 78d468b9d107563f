"""Each student with the files that they handed in, entered in the ledger."""

import os
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from judge.classroom.assignment import Assignment, Task
from judge.classroom.intake.clones import committed
from judge.classroom.intake.locating import Located, locate
from judge.classroom.intake.matching import owners, stand_in
from judge.classroom.intake.roster import Student
from judge.classroom.intake.submissions import Submission
from judge.classroom.scoring.adjustments import Adjustment, read_adjustments
from judge.classroom.store import Job, ResultStore, config_digest


@dataclass(frozen=True, slots=True)
class Timing:
    """When work was handed in, and on whose word."""

    at: datetime | None = None
    source: str = "unknown"  # or instructor, roster, canvas or commit
    marked_late: bool = False  # by Canvas, which gives no time


@dataclass(frozen=True, slots=True)
class Entry:
    """One student's answer to one task. Without a job, `status` and `note` say why."""

    task: Task
    status: str
    note: str = ""
    job: Job | None = None
    timing: Timing = Timing()


@dataclass(frozen=True, slots=True)
class Candidate:
    student: Student
    adjustment: Adjustment
    entries: tuple[Entry, ...]
    on_roster: bool


def enrol(
    assignment: Assignment,
    submissions: Sequence[Submission],
    roster: Sequence[Student] | None,
    store: ResultStore,
    device: str,
) -> list[Candidate]:
    """The roster's students and anyone else who handed work in, in order of their ids."""
    handed: dict[Student, list[Submission]] = defaultdict(list, {s: [] for s in roster or ()})
    for submission, owner in zip(submissions, owners(roster or (), submissions), strict=True):
        handed[owner or stand_in(submission)].append(submission)
    adjustments = read_adjustments(assignment, list(handed))
    config = {task.slug: config_digest(task, device) for task in assignment.tasks}
    listed = set(handed if roster is None else roster)
    # A submission that matches nobody may belong to a student who seems to have none.
    strangers = len(handed) > len(listed)
    candidates = []
    for student in sorted(handed, key=lambda student: student.id.casefold()):
        adjustment = adjustments.get(student) or Adjustment()
        if obstacle := _obstacle(handed[student], strangers):
            entries = [Entry(task, *obstacle) for task in assignment.tasks]
        else:
            entries = _entries(assignment, student, handed[student][0], adjustment, store, config)
        candidates.append(Candidate(student, adjustment, tuple(entries), student in listed))
    return candidates


def _obstacle(own: Sequence[Submission], strangers: bool) -> tuple[str, str] | None:
    if len(own) > 1:
        return "ambiguous", f"There are several submissions: {', '.join(s.label for s in own)}."
    if not own and strangers:
        return "unmatched", "No submission was found under this name."
    if not own:
        return "missing", "Nothing was handed in."
    return ("unreadable", own[0].trouble) if own[0].trouble else None


def _entries(
    assignment: Assignment,
    student: Student,
    submission: Submission,
    adjustment: Adjustment,
    store: ResultStore,
    config: Mapping[str, str],
) -> list[Entry]:
    located = locate(assignment, submission.folder, adjustment.files)
    entries = []
    for task in assignment.tasks:
        found = located[task.slug]
        if found.source is None or found.file is None:
            entries.append(Entry(task, found.status, found.note))
            continue
        job = store.enter(task, config[task.slug], found.source, submission.folder, found.file)
        timing = _timing(student, submission, adjustment, found)
        entries.append(Entry(task, found.status, job=job, timing=timing))
    return entries


def _timing(
    student: Student, submission: Submission, adjustment: Adjustment, found: Located
) -> Timing:
    """From the most trustworthy source that has one. A file's own date changes when copied."""
    if adjustment.submitted:
        return Timing(adjustment.submitted, "instructor")
    if student.submitted:
        return Timing(student.submitted, "roster")
    if submission.marked_late is not None:
        return Timing(None, "canvas", submission.marked_late)
    assert found.source is not None
    # A link's own commit says nothing of when the file behind it last changed.
    home = submission.folder.resolve()
    files = {os.path.relpath(path.resolve(), home) for path in found.source.origins.values()}
    at = committed(submission.folder, sorted(files))
    return Timing(at, "commit") if at else Timing()
