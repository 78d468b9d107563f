"""The jobs table: handing work in, its place in the queue, and cancelling it."""

from collections.abc import Iterable
from datetime import datetime

from django.db.models import F, QuerySet
from django.utils import timezone

from judge.classroom.assignment import Task
from judge.course.database import writing
from judge.course.files import Posting
from judge.course.judging.tickets import Errand, encode, route
from judge.course.models import Job, Person, Submission
from judge.errors import TooManyError, UsageError
from judge.i18n import _
from judge.toolchain.source import Source

MOST_WAITING = 2  # for one student


def submit(
    posting: Posting, task: Task, person: Person, source: Source, at: datetime, *, graded: bool
) -> Job:
    """Once this returns, the submission is on the disk."""
    _check_language(posting, source)
    about = {"person": person, "assignment": posting.name, "problem": task.slug}
    with writing():
        state = _room_for(person, posting, task, graded)
        at = at.replace(microsecond=0)  # a deadline includes the whole of its last second
        submission = Submission.objects.create(**about, graded=graded, at=at, files=encode(source))
        needs = route(posting.device, source)
        return Job.objects.create(
            **about, submission=submission, counts=True, route=needs, state=state
        )


def run_errand(posting: Posting, task: Task, person: Person, errand: Errand) -> Job:
    _check_language(posting, errand.source)
    device = "sim" if errand.order.kind == "trace" else posting.device
    with writing():
        _room_for(person, posting, task, graded=False)
        return Job.objects.create(
            person=person,
            assignment=posting.name,
            problem=task.slug,
            task=encode(errand),
            route=route(device, errand.source),
        )


def _check_language(posting: Posting, source: Source) -> None:
    if source.language not in (allowed := posting.assignment.languages):
        raise UsageError(
            _(
                "This assignment takes {allowed}, not {language}.",
                allowed=" or ".join(allowed),
                language=source.language,
            )
        )
    if route(posting.device, source) in ("sim.pycuda", "musa.pycuda", "musa.triton"):
        raise UsageError(
            _("This file needs an NVIDIA GPU, and this assignment is not judged on one.")
        )


def _room_for(person: Person, posting: Posting, task: Task, graded: bool) -> str:
    """A long queue must not keep anyone from handing in each problem before the deadline."""
    own = _of_students().filter(person=person, state__in=[Job.State.HELD, Job.State.WAITING])
    waiting = list(own.values_list("assignment", "problem", "submission__graded"))
    if len(waiting) < MOST_WAITING:
        return Job.State.WAITING
    if graded and (posting.name, task.slug, True) not in waiting:
        return Job.State.HELD
    raise TooManyError(
        _(
            "You already have {most_waiting} jobs in the queue. Wait for one, or withdraw "
            "one on the course's front page.",
            most_waiting=MOST_WAITING,
        )
    )


def cancel(jobs: Iterable[Job]) -> int:
    """Returns how many had not begun. A withdrawn submission does not count."""
    with writing():
        unbegun = Job.objects.filter(pk__in=[job.pk for job in jobs], failures=0)
        unbegun = unbegun.filter(state__in=[Job.State.HELD, Job.State.WAITING])
        owners = set(unbegun.values_list("person", flat=True))
        count = unbegun.update(state=Job.State.CANCELLED, finished=timezone.now())
        for owner in owners:
            admit_held(owner)
    return count


def admit_held(person: int) -> None:
    own = _of_students().filter(person=person)
    room = max(MOST_WAITING - own.filter(state=Job.State.WAITING).count(), 0)
    if held := list(own.filter(state=Job.State.HELD).order_by("pk").values_list("pk")[:room]):
        admitted = Job.objects.filter(pk__in=[key for (key,) in held])
        admitted.update(state=Job.State.WAITING, queued=timezone.now())


def follow_device(posting: Posting) -> None:
    """Submissions that still wait go to the device that the assignment now names."""
    with writing():
        jobs = Job.objects.filter(
            assignment=posting.name, state__in=[Job.State.HELD, Job.State.WAITING]
        )
        jobs = jobs.exclude(submission=None).exclude(route__startswith=f"{posting.device}.")
        for old in set(jobs.values_list("route", flat=True)):
            new = f"{posting.device}.{old.partition('.')[2]}"
            jobs.filter(route=old).update(route=new, attempt=F("attempt") + 1, sent=False)


def ahead_of(job: Job) -> int:
    """How many jobs will start before this one. Rejudges wait behind every student's job."""
    device = job.route.partition(".")[0]
    waiting = _of_students().filter(state=Job.State.WAITING, route__startswith=f"{device}.")
    return (
        waiting.filter(queued__lt=job.queued) if job.state == Job.State.WAITING else waiting
    ).count()


def place_words(job: Job) -> tuple[str, float]:
    """What a job waits for, if anything, and the seconds after which to ask again."""
    if job.state not in Job.UNFINISHED:
        return "", 0
    if job.state == Job.State.RUNNING:
        return _("Judging") if job.submission_id else _("Running"), 0.5
    ahead = ahead_of(job)
    pause = min(1 + ahead / 20, 20)  # so that a long queue does not make more requests
    if job.state == Job.State.HELD:
        return _("Handed in. It joins the queue when one of your other jobs starts"), pause
    return _("Number {place} in the queue", place=ahead + 1), pause if ahead else 0.3


def _of_students() -> QuerySet[Job]:
    return Job.objects.filter(rejudge=None)
