"""Giving the database's rows to the code that `judge grade` scores with."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from django.db.models import QuerySet

from judge.classroom.assignment import Task
from judge.classroom.intake.locating import Status
from judge.classroom.intake.owners import Work
from judge.classroom.marking import job_for
from judge.classroom.scoring.adjustments import Adjustment
from judge.classroom.scoring.entries import Candidate, Entry, TimeSource, Timing, Version
from judge.classroom.scoring.grades import Grade, grade
from judge.classroom.scoring.late_days import Balance
from judge.course.files import Course, Posting
from judge.course.marks.decisions import adjustment_of, check_whole
from judge.course.marks.teams import teammates, teams
from judge.course.models import Decision, Job, Mark, Person
from judge.errors import UsageError
from judge.i18n import ENGLISH, recorded, speaking
from judge.result import Result

_MISSING = Version(Status.MISSING, recorded("Nothing was handed in."))
_OUTDATED = recorded("The assignment now gives points that this was not judged for. Rejudge it.")


def graded_jobs(posting: Posting) -> QuerySet[Job]:
    """Those whose results stand for the graded submissions. A waiting one has none yet."""
    return Job.graded().filter(assignment=posting.name, state=Job.State.DONE)


def grades(
    course: Course, posting: Posting, people: Sequence[Person], instead: Mapping[int, Job] = {}
) -> Iterator[tuple[Person, Grade]]:
    """`instead` has other jobs for some submissions, as in the preview of a rejudge."""
    team_of = teams(posting)
    people = [person for person in people if person.username in course.students]
    mates = {p.username: teammates(posting, p.username, team_of) for p in people}
    jobs = graded_jobs(posting).filter(
        person__username__in={name for names in mates.values() for name in names}
    )
    handed: dict[tuple[str, str], list[tuple[Job, Timing]]] = defaultdict(list)
    results: dict[str, Result] = {}
    columns = "problem", "brief", "basis", "submission__at", "person__username"
    for job in jobs.select_related("submission", "person").only(*columns).order_by("submission"):
        assert job.submission is not None
        counted, timing = (
            instead.get(job.submission.pk, job),
            Timing(job.submission.at, TimeSource.SERVER),
        )
        handed[job.person.username, job.problem].append((counted, timing))
        results[str(counted.pk)] = counted.brief_result
    decisions = Decision.objects.filter(assignment=posting.name, person__in=people)
    entered = dict(decisions.values_list("person", "entries"))
    balances = _balances(course, posting, people)
    for person in people:
        name = person.username
        adjustment, complaint = _adjustment(
            posting, posting.from_file(name, team_of.get(name, "")), entered.get(person.pk, {})
        )
        entries = []
        for task in posting.assignment.tasks:
            own = [pair for mate in mates[name] for pair in handed[mate, task.slug]]
            versions = [_version(posting, task, j, t, results[str(j.pk)]) for j, t in own] or [
                _MISSING
            ]
            if complaint:  # the times stay, because late work that is held may yet spend late days
                versions = [
                    Version(Status.UNREADABLE, complaint, timing=v.timing) for v in versions
                ]
            entries.append(Entry(task, tuple(versions)))
        student = dataclasses.replace(course.students[name], team=team_of.get(name, ""))
        deadline = posting.assignment.deadline and (
            adjustment.deadline or posting.assignment.deadline
        )
        candidate = Candidate(Work(student, True, ()), adjustment, deadline, tuple(entries))
        balance = balances.get(person.pk)
        yield person, grade(posting.assignment, candidate, lambda job: results[job.key], balance)


def adjustment_for(posting: Posting, person: Person) -> Adjustment:
    from_file = posting.from_file(person.username, teams(posting).get(person.username, ""))
    return _adjustment(posting, from_file, Decision.of(posting.name, person).entries)[0]


@speaking(ENGLISH)  # the complaint is stored
def _adjustment(
    posting: Posting, from_file: Adjustment, entries: Mapping[str, object]
) -> tuple[Adjustment, str]:
    """With a complaint, if the course has changed so that the entries no longer fit it."""
    try:
        whole = (
            adjustment_of(entries, posting.assignment).on_top_of(from_file)
            if entries
            else from_file
        )
        check_whole(whole)
    except UsageError as error:
        return Adjustment(), recorded(
            "What staff entered no longer fits the assignment: {error}", error=error
        )
    return whole, ""


def _version(posting: Posting, task: Task, job: Job, timing: Timing, result: Result) -> Version:
    if job.basis != posting.digests[task.slug] and task.needs_more_than(result):
        return Version(Status.UNREADABLE, _OUTDATED, timing=timing)
    judged = job_for(task, Path(), result.file, 0, str(job.pk))
    return Version(Status.FOUND, job=judged, timing=timing)


def _balances(course: Course, posting: Posting, people: Sequence[Person]) -> dict[int, Balance]:
    if (bank := posting.bank) is None:
        return {}
    earlier = [each.name for each in course.sharing_late_days(posting, bank.earlier)]
    spent: dict[int, dict[str, int | None]] = defaultdict(dict)
    marks = Mark.objects.filter(assignment__in=earlier, person__in=people)
    for person, name, days in marks.values_list("person", "assignment", "late_days"):
        spent[person][name] = days
    return {p.pk: bank.balance(posting.late_days[p.username], spent[p.pk]) for p in people}
