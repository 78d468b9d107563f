"""After judging: deciding which grade stands for each student, and listing every change."""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge.classroom.exports import folder
from judge.classroom.exports.folder import Earlier
from judge.classroom.exports.gradebook import Gradebook
from judge.classroom.exports.publishing import Publisher, split_sections
from judge.classroom.exports.summary import Change, Run
from judge.classroom.intake.roster import Student
from judge.classroom.scoring.adjustments import Adjustment
from judge.classroom.scoring.entries import Candidate
from judge.classroom.scoring.grades import Grade, grade
from judge.classroom.scoring.late_days import Bank
from judge.classroom.scoring.protection import Decision, decide
from judge.classroom.scoring.records import Concern, Record, make_record
from judge.classroom.scoring.values import GradeValue
from judge.classroom.store import ResultStore


@dataclass(frozen=True)
class _Step:
    student: Student
    grade: Grade | None  # None for a student who is not part of this run
    old: Record | None
    decision: Decision


class Settlement:
    def __init__(
        self,
        run: Run,
        students: Sequence[Student],
        earlier: Earlier,
        adjustments: Mapping[Student, Adjustment],
        gradebook: Gradebook | None,
        bank: Bank | None,
    ) -> None:
        """`students` are those of the class, and those who have only an earlier record."""
        self._run, self._assignment = run, run.summary.assignment
        self._students = sorted(students, key=lambda student: student.id.casefold())
        self._earlier, self._adjustments, self._bank = earlier, adjustments, bank
        self._gradebook = gradebook and gradebook.for_students(students)
        self._balances, notices = bank.balances(students) if bank else ({}, [])
        run.notices += notices

    def adjustment(self, student: Student) -> Adjustment:
        """A student whom the gradebook excuses is excused here too."""
        own = self._adjustments.get(student) or Adjustment()
        if (cell := self._cell(student)) and cell.excused:
            return replace(own, excused=frozenset(self._assignment.maxima))
        return own

    def publish(
        self,
        candidates: Sequence[Candidate],
        store: ResultStore,
        out: Path,
        allow_lower: bool,
        compare: bool,
    ) -> None:
        """The changes are listed before any is made, in case the judge is killed between the two.

        Each step is computed twice, so that only one student's results are in memory at a time.
        """
        by_student = {candidate.work.student: candidate for candidate in candidates}
        owners = [stored.outline.owner for stored in self._earlier.by_student.values()]
        sections = split_sections(student.section for student in (*self._students, *owners))
        publisher = Publisher(out, store, self._run, self._gradebook, sections)
        steps = functools.partial(self._steps, by_student, store, allow_lower)
        changes = [change for step in steps() for change in self._changes(step)]
        publisher.write_changes([*changes, *self._removals()])
        spent = self._write_students(publisher, steps(), self._new_stems(by_student))
        for superseded in self._earlier.superseded:
            publisher.discard(superseded)
        if self._bank:
            absent = [student for student in self._students if student not in spent]
            self._run.notices += self._bank.record(spent, absent)
        publisher.finish(compare)

    def _new_stems(self, students: Iterable[Student]) -> dict[Student, str]:
        """File names for those who have no record yet, or have one under another id."""
        stored = self._earlier.by_student
        taken = [each.path.stem for each in (*stored.values(), *self._earlier.superseded)]
        unnamed = [s for s in students if s not in stored or stored[s].outline.student != s.id]
        return dict(zip(unnamed, folder.file_stems((s.id for s in unnamed), taken), strict=True))

    def _write_students(
        self, publisher: Publisher, steps: Iterable[_Step], new_stems: Mapping[Student, str]
    ) -> dict[Student, int | None]:
        """Returns the late days of each student who has handed in work."""
        stored = self._earlier.by_student
        spent, kept = {}, 0
        for step in steps:
            student, record = step.student, step.decision.record
            renamed = student in new_stems and record.student == student.id
            stem = new_stems[student] if renamed else stored[student].path.stem
            publisher.add(student, stem, step.decision, step.grade, list(self._remarks(step, stem)))
            if renamed and student in stored:
                publisher.discard(stored[student])
            if record.handed_in:
                spent[student] = record.late_days
            kept += not (step.decision.is_new or record.pending or record.gradebook_value)
            lines = step.grade.lines if step.grade and not step.grade.overridden else ()
            self._run.undecided += any(line.held and line.undecided for line in lines)
        if kept:
            self._run.notices.append(f"Students who keep their grade from an earlier run: {kept}.")
        return spent

    def _removals(self) -> Iterator[Change]:
        for record in (stored.outline for stored in self._earlier.superseded):
            if record.value.exists:
                yield Change(record.student, record.name, folder.GRADES, record.value.text, "")

    def _steps(
        self, candidates: Mapping[Student, Candidate], store: ResultStore, allow_lower: bool
    ) -> Iterator[_Step]:
        for student in self._students:
            stored, candidate = self._earlier.by_student.get(student), candidates.get(student)
            if stored or candidate:
                balance = self._balances.get(student)
                own = (
                    grade(self._assignment, candidate, store.result, balance) if candidate else None
                )
                new, old = make_record(own) if own else None, stored.read() if stored else None
                yield _Step(student, own, old, decide(new, old, self._cell(student), allow_lower))

    def _cell(self, student: Student) -> GradeValue | None:
        return self._gradebook.cell(student) if self._gradebook else None

    def _changes(self, step: _Step) -> Iterator[Change]:
        decision, cell = step.decision, self._cell(step.student)
        who = (decision.record.student, decision.record.name)
        before, after = step.old.value if step.old else GradeValue(), decision.record.value
        if before != after and (step.old or decision.is_new):
            yield Change(*who, folder.GRADES, before.text, after.text)
        if cell and decision.cell and self._gradebook and self._gradebook.takes(decision.cell):
            yield Change(*who, folder.GRADEBOOK, cell.text, decision.cell.text)
        for table, value in ((folder.GRADES, before), (folder.GRADEBOOK, cell)):
            if value and decision.refused and value.may_be_lowered_by(decision.refused):
                yield Change(*who, table, value.text, decision.refused.text, held=True)

    def _remarks(self, step: _Step, stem: str) -> Iterator[Concern]:
        """Concerns that are about this run, and are not stored with the record."""
        decision, record = step.decision, step.decision.record
        if decision.remark:
            yield decision.remark
        if self._gradebook and (complaint := self._gradebook.complaint(step.student, record)):
            yield Concern("gradebook", complaint)
        if decision.is_new or record.pending:
            return
        adjustment = self._adjustments.get(step.student) or Adjustment()
        if record.gradebook_value is None and record.out_of != self._assignment.total_points:
            yield Concern("out of date", f"This grade is out of {record.out_of}. Grade it again.")
        elif not record.excused and record.adjustments not in ("", adjustment.digest):
            message = "The adjustments changed, but this run has no work of this student."
            yield Concern("out of date", f"{message} Grade their submission, or give a `total`.")
        if step.student in self._earlier.absent and not (record.on_roster and record.value.exists):
            files = f"{folder.RESULTS}/{stem}.json and {folder.FEEDBACK}/{stem}.html"
            yield Concern("from an earlier run", f"To remove this row, delete {files}.")
