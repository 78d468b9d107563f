"""The output folder, and the grades that earlier runs left in it."""

import re
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge.classroom.assignment import Assignment
from judge.classroom.intake.matching import Directory
from judge.classroom.intake.owners import Work
from judge.classroom.intake.roster import Student
from judge.classroom.scoring.records import FORMAT, Record, with_times
from judge.classroom.stored_json import read_json
from judge.errors import UsageError
from judge.files.cache import content_key

GRADES, GRADEBOOK, CHANGES, REPORT = "grades.csv", "gradebook.csv", "changes.csv", "report.html"
FEEDBACK, FEEDBACK_ZIP, REGRADED_ZIP = "feedback", "feedback.zip", "feedback-regraded.zip"
SECTIONS, HELD, RESULTS, STORE = "sections", "held", "results", "ledger"
NAMES = (
    *(GRADES, GRADEBOOK, CHANGES, REPORT, SECTIONS),
    *(FEEDBACK, FEEDBACK_ZIP, REGRADED_ZIP, HELD, RESULTS),
)


@dataclass(frozen=True)
class Stored:
    """A record from an earlier run. Its results are read only when they are needed."""

    path: Path
    outline: Record

    def read(self) -> Record:
        return _read(self.path)


@dataclass(frozen=True)
class Earlier:
    by_student: dict[Student, Stored]  # also of those who are not in this run's class
    absent: frozenset[Student]  # those who are not in it
    superseded: list[Stored]  # submissions that matched nobody then, and match a student now

    @classmethod
    def read(cls, out: Path, assignment: Assignment, class_work: Sequence[Work]) -> "Earlier":
        stored = []
        for path in sorted(out.glob(f"{RESULTS}/*.json")):
            record = _read(path)
            _check_assignment(out, record, assignment)
            problems = {slug: replace(p, result=None) for slug, p in record.problems.items()}
            stored.append(Stored(path, replace(record, problems=problems)))
        return cls._matched(stored, class_work)

    @classmethod
    def _matched(cls, stored: Sequence[Stored], class_work: Sequence[Work]) -> "Earlier":
        """A student's id depends on the roster, so it may differ from that of the earlier run."""
        students = [work.student for work in class_work]
        directory, ids = Directory(students), {s.id.casefold(): s for s in students}
        labels = {own.label: sender for work in class_work for own, sender in work.submissions}

        def by_label(record: Record) -> Student | None:
            names = () if record.team else record.submissions or [record.student]
            return next((labels[name] for name in names if name in labels), None)

        matched: dict[Student, Stored] = {}
        left = list(stored)
        for find in (
            lambda record: ids.get(record.student.casefold()),
            lambda record: directory.same_as(record.owner),
            by_label,
        ):
            left = [
                s
                for s in left
                if not (owner := find(s.outline)) or matched.setdefault(owner, s) is not s
            ]
        superseded = [s for s in left if not s.outline.on_roster and by_label(s.outline)]
        absent = {s.outline.owner: s for s in left if s not in superseded}
        return cls(matched | absent, frozenset(absent), superseded)


def file_stems(names: Iterable[str], taken: Iterable[str] = ()) -> list[str]:
    """File names that are safe, and that differ even where a file system ignores letter case."""
    used, stems = {stem.casefold() for stem in taken}, []
    encoding = sys.getfilesystemencoding()
    for name in names:
        writable = name.encode(encoding, "replace").decode(encoding)
        stem = re.sub(r"[^\w@.-]+", "_", writable).lstrip(".-")[:60] or "student"
        while stem.casefold() in used:
            stem = f"{stem[:60]}-{content_key([name, stem])[:6]}"
        used.add(stem.casefold())
        stems.append(stem)
    return stems


def check_is_free(out: Path, submissions: Path, inputs: Iterable[Path | None]) -> None:
    """Nothing that the judge did not write may be overwritten."""
    if out.exists() and not out.is_dir():
        raise UsageError(f"--out {out} is a file; name a folder.")
    if out.resolve() == submissions.resolve():
        raise UsageError("--out must not be the folder of submissions; name another.")
    own = [(out / name).resolve() for name in NAMES]
    if not (out / STORE).is_dir() and (taken := [path for path in own if path.exists()]):
        raise UsageError(f"{taken[0]} would be overwritten; choose another --out.")
    for given in (submissions, *inputs):
        if given and given.resolve() in own:
            raise UsageError(f"{given} would be overwritten; copy it out of {out} first.")


def _read(path: Path) -> Record:
    return with_times(read_json(path, Record, FORMAT, "grade that student again"))


def _check_assignment(out: Path, record: Record, assignment: Assignment) -> None:
    """An instructor may change one of the title, the file's name and the problems at a time."""
    same = [
        record.assignment == assignment.title,
        record.assignment_file in ("", assignment.path.name),
        not record.problems or any(task.slug in record.problems for task in assignment.tasks),
    ]
    if sum(same) < (2 if record.assignment_file else 3):
        raise UsageError(
            f"{out} holds the grades of another assignment, '{record.assignment}'. Choose another "
            "--out for this one."
        )
