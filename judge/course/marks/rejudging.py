"""Judging submissions again. The new results count only after an instructor's preview."""

from collections.abc import Iterator
from dataclasses import dataclass

from django.db.models import Count, QuerySet

from judge.course.database import writing
from judge.course.files import Course, Posting
from judge.course.judging.tickets import route
from judge.course.marks.marking import Cause, in_words, students, update
from judge.course.marks.scoring import graded_jobs, grades
from judge.course.models import Job, Person, Rejudge
from judge.errors import UsageError
from judge.i18n import _, recorded
from judge.result import Verdict

UNDECIDED = [verdict.value for verdict in Verdict if not verdict.decided]
SCOPES = {
    "all": recorded("every submission"),
    "outdated": recorded("those judged with another version of the problem or the judge"),
    "undecided": recorded("the undecided ones"),
}


@dataclass(frozen=True)
class GradeChange:
    person: Person
    before: str
    after: str
    is_lower: bool


def chosen(posting: Posting, scope: str, slug: str = "") -> QuerySet[Job]:
    slugs = [slug] if slug else list(posting.digests)
    jobs = graded_jobs(posting).filter(problem__in=slugs)
    if scope == "outdated":
        return jobs.exclude(basis__in=posting.digests.values())
    return jobs.filter(verdict__in=UNDECIDED) if scope == "undecided" else jobs


def start(posting: Posting, scope: str, slug: str, by: Person, why: str) -> Rejudge:
    old = chosen(posting, scope, slug).select_related("submission")
    jobs = [
        Job(
            person_id=job.person_id,
            assignment=job.assignment,
            problem=job.problem,
            submission_id=job.submission.pk,
            route=route(posting.device, job.submission.source),
        )
        for job in old.defer("outcome", "brief").order_by("submission").iterator()
        if job.submission
    ]
    if not jobs:
        raise UsageError(_("No submission is of that kind."))
    with writing():
        if Rejudge.objects.filter(assignment=posting.name, state=Rejudge.State.OPEN).exists():
            raise UsageError(_("This assignment has an open rejudge. Apply or discard that first."))
        words = f"{slug or recorded('All problems')}: {SCOPES[scope]}"
        rejudge = Rejudge.objects.create(assignment=posting.name, scope=words, by=by, why=why)
        for job in jobs:
            job.rejudge = rejudge
        Job.objects.bulk_create(jobs, batch_size=200)
    return rejudge


def progress(rejudge: Rejudge) -> tuple[int, int]:
    """How many of its jobs are done, of how many."""
    states = dict(rejudge.job_set.values_list("state").annotate(Count("pk")))
    return states.get(Job.State.DONE, 0), sum(states.values())


def replacements(posting: Posting, rejudge: Rejudge) -> Iterator[tuple[Job, Job]]:
    """Each old job with its new one. An undecided result never replaces a decided one."""
    done = rejudge.job_set.filter(state=Job.State.DONE).defer("outcome").select_related("person")
    new = {job.submission_id: job for job in done}
    for old in graded_jobs(posting).only("submission", "verdict", "tier").order_by("submission"):
        job = new.get(old.submission_id)
        if job and (job.verdict not in UNDECIDED or old.verdict in UNDECIDED):
            yield old, job


def preview(course: Course, posting: Posting, rejudge: Rejudge) -> list[GradeChange]:
    instead = {old.submission_id or 0: new for old, new in replacements(posting, rejudge)}
    everyone, changes = students(), []
    now, then = (grades(course, posting, everyone, other) for other in ({}, instead))
    for (person, before), (_same, after) in zip(now, then, strict=True):
        if in_words(before) != in_words(after):
            is_lower = after.known_points < before.known_points
            changes.append(GradeChange(person, in_words(before), in_words(after), is_lower))
    return changes


def apply(course: Course, posting: Posting, rejudge: Rejudge, by: Person) -> None:
    with writing():
        done, total = progress(rejudge)
        if done < total:
            raise UsageError(
                _(
                    "Only {done} of {total} submissions have been judged again so far.",
                    done=done,
                    total=total,
                )
            )
        _end(rejudge, Rejudge.State.APPLIED)
        for old, new in list(replacements(posting, rejudge)):
            Job.objects.filter(pk=old.pk).update(counts=False)
            Job.objects.filter(pk=new.pk).update(counts=True)
        cause = Cause(by.username, recorded("Rejudge {pk}: {why}", pk=rejudge.pk, why=rejudge.why))
        cause.log(
            recorded("Rejudge applied. {scope}", scope=rejudge.scope), assignment=posting.name
        )
        update(course, posting, students(), cause)


def discard(rejudge: Rejudge) -> None:
    with writing():
        _end(rejudge, Rejudge.State.DISCARDED)
        rejudge.job_set.filter(state__in=Job.UNFINISHED).update(state=Job.State.CANCELLED)


def _end(rejudge: Rejudge, state: str) -> None:
    if not Rejudge.objects.filter(pk=rejudge.pk, state=Rejudge.State.OPEN).update(state=state):
        raise UsageError(_("This rejudge has already been applied or discarded."))
