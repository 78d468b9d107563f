"""Giving the database's rows to the code that `judge grade` scores with."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from django.db.models import QuerySet

from judge.classroom.assignment import Task
from judge.classroom.intake.locating import Status
from judge.classroom.intake.owners import Work
from judge.classroom.intake.roster import team_key
from judge.classroom.marking import job_for
from judge.classroom.scoring.adjustments import Adjustment
from judge.classroom.scoring.entries import Candidate, Entry, TimeSource, Timing, Version
from judge.classroom.scoring.grades import Grade, grade
from judge.classroom.scoring.late_days import Balance
from judge.course.files import Course, Posting
from judge.course.marks.decisions import adjustment_of
from judge.course.models import Decision, Job, Mark, Person
from judge.errors import UsageError
from judge.result import Result, Verdict

_MISSING = Version(Status.MISSING, "Nothing was handed in.")
_OUTDATED = "The assignment now gives points for speed that this was not judged for. Rejudge it."


def teams(posting: Posting) -> dict[str, str]:
    """By username. What staff entered wins over the files."""
    if not posting.assignment.teams:
        return {}
    moved = Decision.objects.filter(assignment=posting.name).exclude(team="")
    return {**posting.teams, **dict(moved.values_list("person__username", "team"))}


def teammates(posting: Posting, username: str, known: Mapping[str, str] | None = None) -> list[str]:
    """With the person themselves."""
    known = teams(posting) if known is None else known
    if not (own := team_key(known.get(username, ""))):
        return [username]
    return [name for name, team in known.items() if team_key(team) == own]


def graded_jobs(posting: Posting) -> QuerySet[Job]:
    """Those whose results stand for the graded submissions. A waiting one has none yet."""
    jobs = Job.objects.filter(assignment=posting.name, state=Job.State.DONE, counts=True)
    return jobs.filter(submission__graded=True)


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
    columns = "problem", "brief", "submission__at", "person__username"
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
        adjustment, complaint = _adjustment(posting, name, entered.get(person.pk))
        entries = []
        for task in posting.assignment.tasks:
            own = [pair for mate in mates[name] for pair in handed[mate, task.slug]]
            versions = [_version(task, j, t, results, adjustment) for j, t in own] or [_MISSING]
            entries.append(Entry(task, (complaint,) if complaint else tuple(versions)))
        student = dataclasses.replace(course.students[name], team=team_of.get(name, ""))
        deadline = posting.assignment.deadline and (
            adjustment.deadline or posting.assignment.deadline
        )
        candidate = Candidate(Work(student, True, ()), adjustment, deadline, tuple(entries))
        balance = balances.get(person.pk)
        yield person, grade(posting.assignment, candidate, lambda job: results[job.key], balance)


def adjustment_for(posting: Posting, person: Person) -> Adjustment:
    entered = Decision.objects.filter(assignment=posting.name, person=person).first()
    return _adjustment(posting, person.username, entered.entries if entered else None)[0]


def _adjustment(
    posting: Posting, username: str, entries: Mapping[str, object] | None
) -> tuple[Adjustment, Version | None]:
    """If the assignment has changed so that the entries no longer fit it, the grade is held."""
    from_file = posting.adjustments.get(username, Adjustment())
    if not entries:
        return from_file, None
    try:
        return adjustment_of(entries, posting.assignment).on_top_of(from_file), None
    except UsageError as error:
        note = f"What staff entered no longer fits the assignment: {error}"
        return Adjustment(), Version(Status.UNREADABLE, note)


def _version(
    task: Task, job: Job, timing: Timing, results: Mapping[str, Result], adjustment: Adjustment
) -> Version:
    if adjustment.submitted:
        timing = Timing(adjustment.submitted, TimeSource.INSTRUCTOR)
    result = results[str(job.pk)]
    judged_tiers = result.speed.thresholds.keys() if result.speed else set()
    is_right = result.verdict in (Verdict.ACCEPTED, Verdict.TOO_SLOW)
    if is_right and task.speed.keys() - judged_tiers:
        return Version(Status.UNREADABLE, _OUTDATED, timing=timing)
    return Version(
        Status.FOUND, job=job_for(task, Path(), result.file, 0, str(job.pk)), timing=timing
    )


def _balances(course: Course, posting: Posting, people: Sequence[Person]) -> dict[int, Balance]:
    if (bank := posting.bank) is None:
        return {}
    earlier = [each.name for each in course.sharing_late_days(posting, bank.earlier)]
    spent: dict[int, dict[str, int | None]] = defaultdict(dict)
    marks = Mark.objects.filter(assignment__in=earlier, person__in=people)
    for person, name, days in marks.values_list("person", "assignment", "late_days"):
        spent[person][name] = days
    return {p.pk: bank.balance(posting.late_days[p.username], spent[p.pk]) for p in people}
