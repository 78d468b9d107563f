"""Writing the output folder: first each student's files, then those of the whole class."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from judge.classroom.exports import folder, grades_table, pages, returns, similarity
from judge.classroom.exports.feedback import Feedback
from judge.classroom.exports.folder import Stored
from judge.classroom.exports.gradebook import Gradebook
from judge.classroom.exports.summary import Change, Person, Run, Summary
from judge.classroom.intake.roster import Student
from judge.classroom.intake.tables import csv_text
from judge.classroom.scoring.entries import TimeSource
from judge.classroom.scoring.grades import Grade
from judge.classroom.scoring.protection import Decision
from judge.classroom.scoring.records import Concern, Record, Standing
from judge.classroom.scoring.values import GradeValue
from judge.classroom.store import ResultStore
from judge.classroom.stored_json import write_json
from judge.files.atomic import DRAFTS, unwritable_is_an_error, write_atomically
from judge.jobs.job import Job
from judge.toolchain.source import Source


@dataclass
class Publisher:
    out: Path
    store: ResultStore
    run: Run
    gradebook: Gradebook | None
    sections: Mapping[str, Sequence[str]]  # the sections that each cell of the roster names
    _rows: list[list[str]] = field(default_factory=list)
    _cells: dict[Student, GradeValue] = field(default_factory=dict)
    _summaries: dict[str, Summary] = field(default_factory=dict)
    _answers: dict[str, dict[str, tuple[str, Job]]] = field(default_factory=dict)
    _returns: dict[Path, bool] = field(default_factory=dict)  # true if it is from this run
    _not_returned: list[str] = field(default_factory=list)

    def add(
        self,
        student: Student,
        stem: str,
        decision: Decision,
        grade: Grade | None,
        remarks: Sequence[Concern],
    ) -> None:
        """Write one student's files. `grade` is this run's, even if it is held."""
        record = decision.record
        page, held = (f"{name}/{stem}.html" for name in (folder.FEEDBACK, folder.HELD))
        if grade and decision.is_new:
            self._write_feedback(replace(grade, withheld=bool(record.pending)), page, stem)
        if grade and record.pending and decision.refused is not None:
            feedback = Feedback.for_student(grade, self.store)
            write_atomically(self.out / held, pages.feedback_page(feedback))
        elif not record.pending:
            self._remove(self.out / held)
        with unwritable_is_an_error(self.out):
            (self.out / folder.RESULTS).mkdir(mode=0o700, exist_ok=True)  # results have the seed
        write_json(self.out / folder.RESULTS / f"{stem}.json", record)

        if decision.cell:
            self._cells[student] = decision.cell
        if self._returns_path(stem).exists():
            self._returns[self._returns_path(stem)] = decision.is_new
        linked = next((name for name in (held, page) if (self.out / name).exists()), None)
        self._add_to_tables(Person(record.student, record.name, linked), student, record, remarks)

    def discard(self, stored: Stored) -> None:
        """Remove the files of a record that now has another name."""
        stem = stored.path.stem
        html = (self.out / name / f"{stem}.html" for name in (folder.FEEDBACK, folder.HELD))
        self._remove(*html, self._returns_path(stem), stored.path)

    def write_changes(self, changes: Iterable[Change]) -> None:
        self.run.changes = list(changes)
        rows = grades_table.change_rows(self.run.changes)
        write_atomically(self.out / folder.CHANGES, csv_text(rows))

    def finish(self, compare: bool) -> None:
        header = grades_table.header(self.run.summary.assignment)
        write_atomically(self.out / folder.GRADES, csv_text([header, *self._rows]))
        if self.gradebook:
            write_atomically(self.out / folder.GRADEBOOK, self.gradebook.filled(self._cells))
        elif (self.out / folder.GRADEBOOK).exists():
            self._remove(self.out / folder.GRADEBOOK)
            self.run.notices.append(
                f"The old {folder.GRADEBOOK} was removed. Pass --gradebook to write it again."
            )
        self._write_zips()
        self.run.notices += _caveats(self.run.summary)
        self._write_reports(self._resemblances() if compare else [])
        self._remove(*self.out.glob(DRAFTS), *self.out.glob(f"*/{DRAFTS}"))

    def _write_feedback(self, grade: Grade, page: str, stem: str) -> None:
        feedback = Feedback.for_student(grade, self.store)
        write_atomically(self.out / page, pages.feedback_page(feedback))
        online = [own for own, _ in grade.candidate.work.submissions if own.platform]
        files: dict[str, bytes] = {}
        if online and grade.total is not None:
            shared = Feedback.for_team(grade, self.store) if grade.student.team else feedback
            for submission in online:
                files |= returns.returned_files(submission, shared)
            self._not_returned += [grade.student.id] * (not files)
        if files:
            write_atomically(self._returns_path(stem), returns.zipped(files.items()))
        else:
            self._remove(self._returns_path(stem))

    def _add_to_tables(
        self, person: Person, student: Student, record: Record, remarks: Sequence[Concern]
    ) -> None:
        whole = self.run.summary
        concerns = [*record.all_concerns, *remarks]
        self._rows.append(grades_table.row(whole.assignment, record, concerns))
        whole.add(person, record, concerns)
        for name in self.sections.get(student.section or record.section, ()):
            section = self._summaries.setdefault(name, Summary(whole.assignment, name))
            section.add(person, record, concerns)
        for task in whole.assignment.tasks:
            problem = record.problems.get(task.slug)
            if problem and problem.result and problem.source_key:
                job = self.store.job(task, problem.source_key, problem.result["file"])
                author = f"team {record.team}" if record.team else f"student {person.id}"
                self._answers.setdefault(task.slug, {}).setdefault(author, (person.id, job))

    def _write_zips(self) -> None:
        """Canvas adds a comment for each upload, so a regrade gets a zip of its own."""
        fresh = [path for path, is_new in self._returns.items() if is_new]
        regraded = fresh if len(fresh) < len(self._returns) else []
        for name, zips in ((folder.FEEDBACK_ZIP, self._returns), (folder.REGRADED_ZIP, regraded)):
            if zips:
                write_atomically(self.out / name, returns.joined(zips))
            else:
                self._remove(self.out / name)
        if self._not_returned:
            self.run.notices.append(
                f"{folder.FEEDBACK_ZIP} cannot hold feedback for {', '.join(self._not_returned)}. "
                f"Send them their pages from {folder.FEEDBACK}/."
            )

    def _resemblances(self) -> list[similarity.Resemblance]:
        if not similarity.is_available():
            self.run.notices.append(similarity.ABSENT)
            return []
        return [
            similarity.compare(task, self._sources(task.slug))
            for task in self.run.summary.assignment.tasks
        ]

    def _sources(self, slug: str) -> Iterator[tuple[str, Source]]:
        for student, job in self._answers.get(slug, {}).values():
            if job.folder.exists():
                yield student, self.store.source(job)

    def _write_reports(self, resemblances: Sequence[similarity.Resemblance]) -> None:
        names = sorted(self._summaries) if len(self._summaries) > 1 else []
        stems = zip(names, folder.file_stems(names), strict=True)
        paths = {name: f"{folder.SECTIONS}/{stem}.html" for name, stem in stems}
        reports = {folder.REPORT: self.run.summary}
        reports |= {path: self._summaries[name] for name, path in paths.items()}
        for path, summary in reports.items():
            page = pages.class_report(self.run, summary, resemblances, paths)
            write_atomically(self.out / path, page)
        written = {self.out / path for path in reports}
        self._remove(*set(self.out.glob(f"{folder.SECTIONS}/*.html")) - written)

    def _returns_path(self, stem: str) -> Path:
        return self.store.folder / "returns" / f"{stem}.zip"

    def _remove(self, *paths: Path) -> None:
        with unwritable_is_an_error(self.out):
            for path in paths:
                path.unlink(missing_ok=True)


def split_sections(cells: Iterable[str]) -> dict[str, list[str]]:
    """Canvas writes `Lab 1 and Lab 2` for a student in two. Such a student is shown in both."""
    known = set(cells) - {""}
    parts = {cell: re.split(r",? and |, ", cell) for cell in known}
    return {cell: names if known & set(names) else [cell] for cell, names in parts.items()}


def _caveats(summary: Summary) -> list[str]:
    caveats = []
    dated = summary.assignment.deadline is not None
    if count := summary.count(Standing.KEPT):
        caveats.append(f"Students who handed in nothing, and keep the gradebook's grade: {count}.")
    if dated and (count := summary.time_sources[TimeSource.UNKNOWN]):
        caveats.append(f"Submissions with no time, taken as on time: {count}.")
    if dated and (count := summary.time_sources[TimeSource.COMMIT]):
        caveats.append(f"Submissions timed by commit dates, which a student can set: {count}.")
    if count := sum(map(len, summary.unchecked.values())):
        caveats.append(f"Right answers that could not be fully checked: {count}. See the report.")
    if summary.without_sandbox:
        caveats.append(f"Files judged without the full sandbox: {summary.without_sandbox}.")
    if len(summary.devices) > 1:
        caveats.append(f"Results come from several devices: {', '.join(sorted(summary.devices))}.")
    return caveats
