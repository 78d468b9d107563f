"""Keeping each student's stored grade up to date. Every change to one is logged."""

import itertools
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import msgspec

from judge.classroom.scoring.grades import Grade
from judge.classroom.scoring.records import Record, make_record
from judge.classroom.scoring.values import points_text
from judge.course.database import writing
from judge.course.files import STUDENT, Course, Posting
from judge.course.marks.scoring import grades
from judge.course.marks.teams import teammates, teams
from judge.course.models import Job, LogEntry, Mark, Person
from judge.i18n import recorded

_AT_ONCE = 25  # students in one transaction, so that submissions do not wait long


@dataclass(frozen=True)
class Cause:
    who: str
    why: str

    def log(self, what: str, **about: object) -> None:
        LogEntry.objects.create(who=self.who, why=self.why, what=what, **about)


def students() -> list[Person]:
    return list(Person.objects.filter(is_active=True, role=STUDENT).order_by("username"))


def update_for(course: Course, assignment: str, person: Person, cause: Cause) -> None:
    """The grades that a change to this person's work bears on."""
    if posting := course.postings.get(assignment):
        mates = Person.objects.filter(username__in=teammates(posting, person.username))
        update(course, posting, list(mates), cause)


def update(course: Course, posting: Posting, people: Sequence[Person], cause: Cause) -> None:
    """Later assignments follow, if the late days that are left for them change."""
    with writing():
        spending = _store(posting, grades(course, posting, people), people, cause)
        if spending and posting.bank:
            for later in course.sharing_late_days(posting, posting.bank.later):
                _store(later, grades(course, later, spending), spending, cause)


def update_all(course: Course, cause: Cause) -> None:
    with writing():
        gone = Mark.objects.exclude(assignment__in=course.postings)
        for name in sorted(set(gone.values_list("assignment", flat=True))):
            cause.log(recorded("Assignment removed, with its grades"), assignment=name)
        gone.delete()
    everyone = students()
    for posting, at in itertools.product(
        course.postings.values(), range(0, len(everyone), _AT_ONCE)
    ):
        some = everyone[at : at + _AT_ONCE]
        with writing():
            _store(posting, grades(course, posting, some), some, cause)


def in_words(grade: Grade) -> str:
    """Such as `17 (vector_add 10, softmax 7)`."""
    if grade.excused:
        return "excused"
    parts = [
        *(
            (line.task.slug, "excused" if line.excused else points_text(line.points))
            for line in grade.lines
        ),
        *((name, points_text(points)) for name, points in grade.manual.items()),
    ]
    known = ", ".join(f"{name} {points}" for name, points in parts if points)
    total = points_text(grade.total) or ("held" if grade.candidate.handed_in or known else "")
    return f"{total} ({known})" if known else total


def record_of(mark: Mark) -> Record:
    return msgspec.json.decode(mark.record, type=Record)


def waiting(course: Course, posting: Posting) -> set[str]:
    """The usernames of those whose grade a submission that is not judged yet could change."""
    found = _senders(posting, state__in=Job.UNFINISHED)
    for earlier in course.sharing_late_days(posting, posting.bank.earlier) if posting.bank else ():
        if unsettled := _senders(earlier, state__in=Job.UNFINISHED):  # and so are their late days
            found |= unsettled & _senders(posting, submission__at__gt=posting.assignment.deadline)
    return found


def _senders(posting: Posting, **wanted: object) -> set[str]:
    """Of such graded submissions, with their teammates."""
    jobs = Job.graded().filter(assignment=posting.name)
    senders = set(jobs.filter(**wanted).values_list("person__username", flat=True))
    known = teams(posting) if senders else {}
    return {mate for sender in senders for mate in teammates(posting, sender, known)}


def _store(
    posting: Posting,
    computed: Iterable[tuple[Person, Grade]],
    people: Sequence[Person],
    cause: Cause,
) -> list[Person]:
    """Returns those who now spend another number of late days here."""
    stored = {
        m.person_id: m for m in Mark.objects.filter(assignment=posting.name, person__in=people)
    }
    spending, new = [], []
    for person, grade in computed:
        record = make_record(grade)
        mark = stored.get(person.pk) or Mark(person=person, assignment=posting.name, late_days=0)
        text, words = msgspec.json.encode(record).decode(), in_words(grade)
        if (mark.record, mark.words, mark.so_far) == (text, words, grade.known_points):
            continue
        if words != mark.words and (mark.pk or record.handed_in or grade.total):
            cause.log(
                recorded("Grade"),
                person=person,
                assignment=posting.name,
                before=mark.words,
                after=words,
            )
        if (days := record.late_days if record.handed_in else 0) != mark.late_days:
            spending.append(person)
        mark.record, mark.words, mark.late_days = text, words, days
        mark.total, mark.so_far = record.total, grade.known_points
        mark.standing, mark.handed_in = record.standing, record.handed_in
        if mark.pk:
            mark.save()
        else:
            new.append(mark)
    Mark.objects.bulk_create(new)
    return spending
